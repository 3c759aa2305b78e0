name: latin
script: Latin
encodings: [cp1252]
# Editors differ on u/v, i/j and ligatures.
letters: {v: u, j: i, æ: ae, œ: oe, "'": " "}
signs:
  - ['[&⁊]', ' et ']
  # An editor spells out an abbreviation in round brackets: co(n)s(ul).
  - ['\(([\p{L}\p{M}]++)\)(?:(?<=[\p{L}\p{M}][\])]?\(\1\))|(?=\[?\p{L}))', '\1']
variants:
  - ['(?<=\b|[cprt])h', '']
  - ['[ao]e', e]
  - [y, i]
  - ['t(?=i[aeou])', c]
  - ['\bad(?=([cfglnprst]))', 'a\1']
  - ['\b(i|co)n(?=([lmr]))', '\1\2']
  - ['\b(i|co)n(?=[bp])', '\1m']
  - ['\bsub(?=([cfgmpr]))', 'su\1']
  - ['m(?=qu|[dt])', n]
  - [xs, x]
  - ['(?<=[st]|x)um(?=(?:us|a|um|i|o|ae|am|e|is|os|as)\b)', im]
  - ['\bquom\b', cum]
  - ['(?<=u)o(?=l[tgn]|[sm]\b)', u]
  - ['(\w)\1', '\1']
