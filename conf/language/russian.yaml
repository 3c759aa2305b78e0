name: russian
script: Cyrillic
encodings: [cp1251, koi8_r]
marked_letters: й  # ё is е, since most editions leave its dots out. Marks of stress are dropped.
lookalikes: [ABCEHIKMOPTXYaceiopxy, АВСЕНІКМОРТХУасеіорху]
letters: {ѣ: е, і: и, ѳ: ф, ѵ: и, "'": ъ}  # the letters given up in 1918, and the apostrophe typed for ъ
spellings:
  - ['ъ+\b|\bъ+', '']
variants:
  - ['[ая]го\b', ого]
  - ['ыя\b', ые]
  - ['(?<=\b(?:бе|и|во|ра))з(?=[кпстфхцчшщ])', с]
compounds: '\w+-(?:нибудь|либо|таки)|(?:кто|что|где|как\w*|когда|куда|почему)-то|из-(?:за|под)|кое-\w+'
