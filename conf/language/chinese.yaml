name: chinese
script: Han
encodings: [gb18030, big5]
unspaced: true  # each character is a word
letters: {〇: 〇}
variants:  # common words in their traditional, older and simplified forms
  - ['[為爲]', 为]
  - [於, 于]
  - [無, 无]
  - [與, 与]
  - [則, 则]
  - ['[說説]', 说]
  - [這, 这]
  - [來, 来]
  - [們, 们]
  - [個, 个]
  - ['[裏裡]', 里]
  - [著, 着]
