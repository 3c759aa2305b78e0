name: arabic
script: Arabic
encodings: [cp1256]
# Letters that depend on the printer, not the author: alif wasla, dotless or Persian ya, and Persian kaf.
letters: {"ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "'": " "}
signs:
  - ['ا\p{M}*ﷲ', ﷲ]  # some fonts draw the ligature without its alif, and typists add one
  - [﷽, ' بسم الله الرحمن الرحيم ']
  - [﵀, ' رحمه الله ']
  - [﵁, ' رضي الله عنه ']
  - [﵂, ' رضي الله عنها ']
  - [﵃, ' رضي الله عنهم ']
  - [﵄, ' رضي الله عنهما ']
  - [﵇, ' عليه السلام ']
  - [﵈, ' عليهم السلام ']
  - [﵊, ' عليه الصلاة والسلام ']
  - [﵎, ' تبارك وتعالى ']
  - [﷾, ' سبحانه وتعالى ']
  - [﷿, ' عز وجل ']
proclitics: [و]  # some printers set it apart
variants:
  - ['ة\b', ه]
  - ['(?<=ي)ء', '']
  - ['(?<=\bم)ا(?=ية\b|يه\b)', '']
