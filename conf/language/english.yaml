name: english
script: Latin
encodings: [cp1252]
letters: {æ: ae, œ: oe}
signs:
  - ['[&⁊]', ' and ']
spellings:
  # Early printers set vv for w. A few modern words have a true vv.
  - ['vv(?!(?<=\b(?:sa|di|re|na|ski|ci|chi|be|lu|fli)vv)(?:y|ie|ed\b|ing\b|er\b))', w]
variants:
  - [v, u]
  - ['[jy]|ie\b', i]
  - ['(?<=\w{3})our', or]
  - ['(?<=\w{3})iz', is]
  - ["'d\\b", ed]
  - [xion, ction]
  - ['\bshew', show]
  - ['(?<=\w{3})e\b', '']
  - ['(\w)\1', '\1']
compounds: '(?:well|self|half|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)-(?!ish|ing|eth)\w+'
