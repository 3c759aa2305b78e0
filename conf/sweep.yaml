defaults:
  - train
  - _self_
  - override corpus: exodus

# The grid of a partition test. On a study's corpus, grid.ANY_SETTING=[a,b] compares settings instead.
grid:
  layer: null  # every layer that the text offers
  ngram: [1, 2, 3, 4, 5]
  window: [0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 20]
  starts: 50
  subsamples: 10
  subsample_size: 250
  permutations: 1999

hydra:
  help:
    header: |
      Test a hypothesised partition, or compare a study's settings.

        stichos sweep corpus=exodus
        stichos sweep corpus=labelled corpus.text=book.xml corpus.labels=sources.csv \
          language=hebrew
        stichos sweep corpus=moses "grid.model=[hybrid,ngram]"

      grid.window=[2,4]       a partition's grid; also grid.ngram and grid.layer
      grid.KEY=[a,b]          on a study, the values of any setting to compare
