name: coptic
# No mark makes a different letter: the supralinear stroke, jinkim and trema are dropped. A word is a bound group.
script: Coptic
signs:
  - ['\u2cef', ⲛ]  # a stroke for ⲛ at a line's end
  - ['[\u2cf0\u2cf1]', '']
letters: {"'": "", "⳿": ""}
variants:
  - [ⲉⲓ, ⲓ]
  - [ϯ, ⲧⲓ]
