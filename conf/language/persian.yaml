name: persian
script: Arabic
encodings: [cp1256]
marked_letters: آ  # vowels and hamza are dropped
# Arabic keyboards give the Arabic ya and kaf. A half-space (ZWNJ) parts no word.
letters: {"ي": "ی", "ى": "ی", "ك": "ک", "ة": "ه", "ە": "ه", "ہ": "ه", "ٱ": "ا", "'": " "}
signs:
  - ["ه\u200c[یي]\\b", ه]  # the ezafe, which others write with a hamza
variants:
  - [آ, ا]
  - [گ, ک]
  - [ء, '']
  - ['(?<=[اوی])ذ', د]
