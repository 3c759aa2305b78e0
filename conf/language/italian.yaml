name: italian
script: Latin
encodings: [cp1252]
keep_accents: true  # e is not è
letters: {"'": " "}  # an elided word is a word: l amor
spellings:  # printers differ on which way these accents lean
  - ['(?<=ch|\b[ns])è\b', é]
  - [í, ì]
  - [ú, ù]
variants:
  - [v, u]
  - [j, i]
  - ['\bh', '']
  - ['\bet\b', e]
  - ['[tz](?=i[ao])', z]
  - ['(\w)\1', '\1']
