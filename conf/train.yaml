defaults:
  - job
  - _self_
  - compute: local
  - language: generic
  - embedding: fasttext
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
        stichos train corpus=folder corpus.path=my_study language=greek
        stichos inspect corpus=folder corpus.path=my_study language=greek
