# Logistic regression on tf-idf of character and word n-grams.
kind: linear
name: ngram
loss: logistic
c: 4  # the inverse of the regularisation's strength
ngrams:
  characters: [2, 3, 4, 5]  # inside words, whose edges count as characters
  words: [1, 2]
  min_count: 2
  most: 100000  # of each of the two kinds
sequence_length: 25
chunk_length: 200
validation_split: 0
max_repeats: null  # classes are weighted, not resampled
layer: word
function_words: false  # true masks all but the commonest words, as a check against topic
function_word_count: 100
