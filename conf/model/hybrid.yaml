# The default: a linear path over n-grams beside a small recurrent network. Chosen on held-out known documents.
kind: hybrid
name: hybrid

# At 0 a document weighs by its length, at 1 all weigh the same. Long books alone would teach their genre.
levelling: 0.5

# The linear path
ngrams:
  characters: [2, 3, 4, 5]
  words: [1, 2]
  min_count: 2
  most: 100000
word_ngram_weight: 2  # a word has a dozen character n-grams, which would drown it
smoothing: 0.1

# The recurrent path
pool_size: 5  # the LSTM reads the mean of so many words at each step
width: 24
lstm_units: 16
subwords: 8000  # the commonest words, beginnings and endings get trainable vectors
word_dropout: 0.2
dropout: 0.5
epochs: 3
epoch_segments: 6000  # in a large corpus an epoch is a fresh sample of this many
batch_size: 256
optimizer: adamw
learning_rate: 0.05
learning_rate_decay: true
patience: null  # with validation_split above 0, stop after so many epochs without gain

sequence_length: 25
chunk_length: 200
validation_split: 0
max_repeats: null  # classes are weighted, not resampled
layer: word
function_words: false  # true masks all but the commonest words, as a check against topic
function_word_count: 100
