# What all commands share.
out: null  # by default a new folder under outputs/
overwrite: false

report:
  texts: true    # the page holds the texts, for its links; false leaves them and all quotations out of the results
  edition: null  # your credit for the edition of the texts; a list of files may give each its own

tracking:
  enabled: true
  dir: mlruns  # MLFLOW_TRACKING_URI selects a server instead
  experiment: stichos
  send_texts: false  # a server gets the results without the texts or quotations from them
  register_model: true
  alias: null

# Stichos writes its own result folder and progress, so Hydra's are off.
hydra:
  run:
    dir: .
  output_subdir: null
  job:
    chdir: false
  help:
    template: |
      ${hydra.help.header}out=DIR                 where the results go

      --help-all lists every setting and option. -m sweeps over values given as a,b.
