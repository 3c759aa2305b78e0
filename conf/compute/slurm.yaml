# One Slurm job for each seed, at most `workers` at a time. STICHOS_CACHE must be on a disk that the nodes share.
defaults: [local, _self_]
engine: slurm  # submitit_local runs the same path on this machine
job:  # submitit's parameters
  timeout_min: 120
  mem_gb: 4
  cpus_per_task: 1
  gpus_per_node: null
  slurm_partition: null
  slurm_account: null
