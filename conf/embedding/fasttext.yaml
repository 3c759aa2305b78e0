# Subword vectors (skip-gram) trained on the study's own texts.
kind: trained
name: fasttext
dimension: 300
epochs: 15
word_budget: 7500000  # a corpus so large that 15 epochs would pass this gets fewer
window: 5
min_count: 3  # a rarer word has only its n-grams' vectors
shortest_ngram: 3
longest_ngram: 5
buckets: 65536  # 40 MB in a stored model; fastText's own two million would take 1.2 GB
