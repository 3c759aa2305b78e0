name: syriac
# No mark makes a different letter: vowels, seyame and the other points are dropped. Spaces part words.
script: Syriac
letters: {"ܤ": "ܣ"}  # final semkath
variants:
  - ['(?<=\w)[ܐܘܝ](?=\w)', '']
