defaults:
  - job
  - _self_
  - compute: local
  - language: generic
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

corpus:
  kind: texts
  path: null         # a folder of texts named Author_Title, or a CSV, .xlsx or YAML list of files
  frequencies: null  # or in place of texts, stylo's table_with_frequencies.txt
  name: null

features: words  # or characters; in a tagged edition also lemma, pos, morph or pdp
ngram: null      # how many in a row; by default 1, or 3 characters
most_frequent: [100, 1000]  # the consensus tree, network and cross-validation span the range; the rest use its start
culling: 0       # use only features that are in at least this per cent of the texts
stop_list: null  # words to leave out: a file, or [he,she]
sample_length: null  # cut each text into samples of so many words
distance: delta  # Burrows's; or argamon, eder, wurzburg, cosine, minmax, simple
zeta: null       # two groups to contrast, as [Austen,Sterne]; by default the two largest
seed: 0

hydra:
  help:
    header: |
      See which texts are alike: trees, maps, a network and Zeta.

        stichos explore corpus.path=novels/ language=english

      corpus.path=DIR         files named Author_Title, or a list of files
      language=NAME           greek, latin, hebrew, arabic, english and others
      features=characters     with ngram=3; or words, lemma, pos, morph, pdp
      most_frequent=500       or a range, such as the default, [100,1000]
      culling=50              only features that are in half the texts
      stop_list=FILE          words to leave out
      sample_length=5000      compare samples of so many words
      distance=wurzburg       or delta, argamon, eder, cosine, minmax, simple
      zeta=[Austen,Sterne]    the two groups to contrast
      corpus.frequencies=FILE stylo's table, in place of texts
