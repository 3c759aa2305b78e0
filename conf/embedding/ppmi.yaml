# Subword vectors from counts of neighbouring words in the study's own texts. Chosen on held-out known documents.
kind: counted
name: ppmi
dimension: 32
epochs: 5  # passes of the randomised SVD
word_budget: 300000  # a larger corpus is sampled
window: 5
min_count: 5  # of a word or n-gram that gets a vector
shortest_ngram: 3
longest_ngram: 5
buckets: 65536  # the most words and n-grams that get one
