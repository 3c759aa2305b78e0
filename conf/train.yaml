defaults:
  - job
  - _self_
  - compute: local
  - language: generic
  - embedding: ppmi
  - model: hybrid
  - library: built_in
  - corpus: paul
  - protocol: controlled
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seeds: 20   # how many models to train
seed: 0     # the first seed
folds: 5    # each seed holds out one of so many folds of each side's known documents
risk: 0.05  # about how many verdicts may be wrong; a verdict needs a likelihood ratio of 1 / (5 x risk)

hydra:
  help:
    header: |
      Run an authorship study.

        stichos train corpus=paul
        stichos inspect corpus=folder corpus.path=my_study language=greek
        stichos train corpus=folder corpus.path=my_study language=greek

      corpus=folder           one author: author/, questioned/ and perhaps other/
      corpus=candidates       several: known/Author_Title.txt and questioned/
      corpus=paul             a built-in study; or moses, ghazali
      corpus.path=DIR         that folder, or a list of files
      corpus.author=NAME      his name, to keep him out of the library of rivals
      language=NAME           greek, latin, hebrew, arabic, english and others
      library.path=DIR        your own rivals; library=none uses none
      risk=0.05               about what share of verdicts may be wrong
      model=ngram             a quicker model for the scores of segments
      report.texts=false      leave the texts out of the report
