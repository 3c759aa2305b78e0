name: french
script: Latin
encodings: [cp1252]
keep_accents: true  # ou is not où
signs:
  - ['[&⁊]', ' et ']
letters: {æ: ae, œ: oe, "'": " "}  # an elided word is a word: l homme
variants:
  - ['oi(?=(?:s|t|ent)\b)', ai]
  - [v, u]
  - ['[jy]', i]
  - ['[éèêë]|es(?=t\w)', e]
  - ['(?<=[ae]n)t(?=s\b)', '']
compounds: '\w+-(?:je|tu|ils?|elles?|nous|vous|moi|toi|lui|ci|là|mêmes?|t)|peut-être|(?:grand|demi|vingt)-\w+'
