defaults:
  - job
  - _self_
  - compute: local
  - language: generic  # for corpus=pan; a stored model has its own
  - corpus: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

model_uri: null  # models:/NAME/latest, models:/NAME/3, models:/NAME@ALIAS, runs:/ID/model or a folder
texts: null      # a file or a folder
seed: 0

hydra:
  help:
    header: |
      Score new texts with a stored model, or answer PAN verification problems.

        stichos evaluate model_uri=models:/paul/latest texts=new_letters/
        stichos evaluate corpus=pan corpus.train=DIR corpus.test=DIR language=greek

      model_uri=URI           models:/NAME/latest, models:/NAME/3 or a folder
      texts=DIR               a file or a folder
