# What train.yaml, evaluate.yaml and sweep.yaml share.
out: null  # by default a new folder under outputs/
overwrite: false

tracking:
  enabled: true
  dir: mlruns  # MLFLOW_TRACKING_URI selects a server instead
  experiment: stichos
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
      ${hydra.help.header}
      == Choose with GROUP=OPTION ==

      $APP_CONFIG_GROUPS
      == Change with KEY=VALUE, such as seed=1 ==

      $CONFIG
      -m runs every combination of comma-separated values. --cfg job prints the settings and stops.
      --config-dir DIR adds your own YAML options.
