name: german
script: Latin
encodings: [cp1252]
marked_letters: äöü  # schon is not schön. ß is ss.
signs:
  - ["\u0364", "\u0308"]  # the small e of older print
  - ['[&⁊]', ' und ']
variants:
  - [th, t]
  - [y, i]
  - ['(?<=[aou])e', "\u0308"]
  - [ä, "a\u0308"]
  - [ö, "o\u0308"]
  - [ü, "u\u0308"]
  - ['c(?![hk])', k]
  - [ier, ir]
  - ['(\w)\1', '\1']
compounds: '\w+-(?:und|oder)'
