# @package _global_
# Several possible authors: a folder with known/Author_Title.txt and questioned/, or a list with an author column.
corpus:
  kind: candidates
  path: null
  name: null
seeds: null  # for each candidate: 20, or 10 with over twenty. This overrides a model's own number
