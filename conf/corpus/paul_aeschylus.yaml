# @package _global_
# Table 3 of Avros et al. in full.
defaults:
  - override /language: greek

corpus:
  kind: verification
  name: paul_aeschylus
  author: Paul
  credits:
    - "SBL Greek New Testament, ed. Michael W. Holmes (Society of Biblical Literature and Logos Bible Software, SBLGNT licence), with the tags of MorphGNT, ed. James Tauber (CC BY-SA)."
    - "Aeschylus from the Greek Drama Corpus (DraCor), after the Perseus Digital Library (CC BY-SA 3.0)."
  documents:
    - {role: author, title: "Romans", path: "sblgnt:66-Ro-morphgnt.txt"}
    - {role: author, title: "1 Corinthians", path: "sblgnt:67-1Co-morphgnt.txt"}
    - {role: author, title: "2 Corinthians", path: "sblgnt:68-2Co-morphgnt.txt"}
    - {role: author, title: "Galatians", path: "sblgnt:69-Ga-morphgnt.txt"}
    - {role: author, title: "Philippians", path: "sblgnt:71-Php-morphgnt.txt"}
    - {role: author, title: "1 Thessalonians", path: "sblgnt:73-1Th-morphgnt.txt"}
    - {role: author, title: "Philemon", path: "sblgnt:78-Phm-morphgnt.txt"}
    - {role: other, title: "Matthew", path: "sblgnt:61-Mt-morphgnt.txt"}
    - {role: other, title: "Mark", path: "sblgnt:62-Mk-morphgnt.txt"}
    - {role: other, title: "Luke", path: "sblgnt:63-Lk-morphgnt.txt", author: Luke}
    - {role: other, title: "John", path: "sblgnt:64-Jn-morphgnt.txt"}
    - {role: other, title: "Acts", path: "sblgnt:65-Ac-morphgnt.txt", author: Luke}
    - {role: other, title: "James", path: "sblgnt:80-Jas-morphgnt.txt"}
    - {role: other, title: "1 Peter", path: "sblgnt:81-1Pe-morphgnt.txt"}
    - {role: other, title: "2 Peter", path: "sblgnt:82-2Pe-morphgnt.txt"}
    - {role: other, title: "1 John", path: "sblgnt:83-1Jn-morphgnt.txt"}
    - {role: other, title: "2 John", path: "sblgnt:84-2Jn-morphgnt.txt"}
    - {role: other, title: "3 John", path: "sblgnt:85-3Jn-morphgnt.txt"}
    - {role: other, title: "Jude", path: "sblgnt:86-Jud-morphgnt.txt"}
    - {role: other, title: "Revelation", path: "sblgnt:87-Re-morphgnt.txt"}
    - {role: other, title: "Agamemnon", path: "github:dracor-org/greekdracor/tei/aeschylus-agamemnon.xml", author: Aeschylus}
    - {role: other, title: "Seven against Thebes", path: "github:dracor-org/greekdracor/tei/aeschylus-seven-against-thebes.xml", author: Aeschylus}
    - {role: other, title: "Eumenides", path: "github:dracor-org/greekdracor/tei/aeschylus-eumenides.xml", author: Aeschylus}
    - {role: other, title: "The Persians", path: "github:dracor-org/greekdracor/tei/aeschylus-persians.xml", author: Aeschylus}
    - {role: other, title: "Prometheus Bound", path: "github:dracor-org/greekdracor/tei/aeschylus-prometheus-bound.xml", author: Aeschylus}
    - {role: other, title: "The Libation Bearers", path: "github:dracor-org/greekdracor/tei/aeschylus-libation-bearers.xml", author: Aeschylus}
    - {role: questioned, title: "Ephesians", path: "sblgnt:70-Eph-morphgnt.txt"}
    - {role: questioned, title: "Colossians", path: "sblgnt:72-Col-morphgnt.txt"}
    - {role: questioned, title: "2 Thessalonians", path: "sblgnt:74-2Th-morphgnt.txt"}
    - {role: questioned, title: "1 Timothy", path: "sblgnt:75-1Ti-morphgnt.txt"}
    - {role: questioned, title: "2 Timothy", path: "sblgnt:76-2Ti-morphgnt.txt"}
    - {role: questioned, title: "Titus", path: "sblgnt:77-Tit-morphgnt.txt"}
    - {role: questioned, title: "Hebrews", path: "sblgnt:79-Heb-morphgnt.txt"}
