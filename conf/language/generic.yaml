# The shared rules alone, for any script that puts spaces between words.
name: generic
variants:
  - [v, u]
  - [j, i]
  - ['\bh', '']
  - ['(\w)\1', '\1']
