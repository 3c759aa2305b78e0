# A fastText file that you have downloaded: .bin (needs the fasttext extra), .vec or .vec.gz.
kind: pretrained
name: fasttext_pretrained
path: null
spare_words: 50000  # common words kept beyond the study's own, for texts scored later
