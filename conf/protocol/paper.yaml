# @package _global_
# As published: the paper's network, trained on all known documents, with no controls.
defaults:
  - override /model: conv_bilstm

protocol: paper
