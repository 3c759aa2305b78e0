# @package _global_
# The network of Avros et al., with the values of their Table 6.
defaults:
  - override /embedding: fasttext

seeds: 20  # the table's "iterations"
model:
  kind: conv_bilstm
  name: conv_bilstm
  epochs: 10
  batch_size: 32
  lstm_units: 50
  kernel_sizes: [3, 9, 12]
  pool_size: 1
  filters: 100
  dropout: 0.5
  learning_rate: 0.001
  validation_split: 0.3
  activation: relu
  loss: categorical_crossentropy
  optimizer: adam
  sequence_length: 25
  chunk_length: 200

  # The paper leaves these open.
  convolutions: stacked  # or parallel: side by side, then joined
  dense_units: 50
  max_repeats: 2  # balancing repeats the smaller class at most this often, and cuts the larger to match
  learning_rate_decay: false
  levelling: 0  # a document weighs by its length
  epoch_segments: null  # an epoch sees every training segment
  patience: null  # no early stopping

  layer: word
  function_words: false
  function_word_count: 100
