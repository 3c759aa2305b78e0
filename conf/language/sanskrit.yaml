name: sanskrit
# In Devanagari, another Indic script or IAST, with words parted as the edition parts them. Vedic accents are dropped.
marked_letters: āīūṛṝḷḹṃḥṅñṭḍṇśṣ
ignore: '\b\p{L}++_\d[\d.,]*+\w*+'  # GRETIL's references, such as BhG_1.1
signs:
  - ['[\u0951-\u0954\u1cd0-\u1ce8\ua8e0-\ua8f1]', '']
  - ['\u0325', "\u0323"]  # ISO 15919 has r̥ and ṁ where IAST has ṛ and ṃ
  - ['(?i)ṁ|m\u0307', ṃ]
letters: {"'": " ", ऽ: " "}  # the avagraha parts words
variants:
  - ['[ṅñṇnm](?=[kgcjṭḍtdpb]|\b)', ṃ]
  - ['[ङञणनम]्(?=[क-भ]|\b)', ं]
  - ['(?<=r)(\w)\1', '\1']
