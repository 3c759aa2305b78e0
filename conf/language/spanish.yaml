name: spanish
script: Latin
encodings: [cp1252]
keep_accents: true  # año is not ano, nor sí si
variants:
  - ['[uv]', b]
  - [x, j]
  - ['[çz]', c]
  - [y, i]
  - ['\bh', '']
  - ['(\w)\1', '\1']
