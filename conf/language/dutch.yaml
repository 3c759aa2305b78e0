name: dutch
script: Latin
encodings: [cp1252]
keep_accents: true  # één is not een
variants:
  - [y, ij]
  - [ae, aa]
  - ['(?<=s)ch(?=(?:e|en)?\b)', '']
  - ['(\w)\1', '\1']
