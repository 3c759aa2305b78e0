defaults:
  - job
  - _self_
  - compute: local
  - language: generic
  - library: built_in
  - corpus: labelled
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

hands: null  # how many hands; by default as many as pass the test, which may be one
layer: null  # word, lemma, pos, morph or pdp; by default the words, and their lemmas if the edition has them

hydra:
  help:
    header: |
      Find how many hands wrote a book, and where they change.

        stichos divide corpus.text=isaiah.xml language=hebrew
        stichos divide corpus.text=book.txt language=latin hands=3
        stichos divide corpus=genesis hands=2

      corpus.range="Isa 1-39" only a part of the text
      hands=N                 fix the number of hands
      layer=lemma             or word, pos, morph, pdp, in a tagged edition
      library.path=DIR        single works of your own to test against
