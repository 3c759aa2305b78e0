# The distance from each 200-word segment to each side's profile of frequent words.
kind: delta
name: delta
distance: delta  # Burrows's; or argamon, eder, wurzburg, cosine, minmax, simple
frequent_words: 200
culling: 0  # use only words that occur in at least this per cent of the known documents
sequence_length: 200
chunk_length: 200
validation_split: 0
max_repeats: null  # a profile does not depend on its side's size
layer: word
function_words: false  # true masks all but the commonest words, as a check against topic
function_word_count: 100
