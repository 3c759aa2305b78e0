engine: local
workers: null    # one for each physical core, as far as memory allows
device: auto     # a GPU if there is one; or cpu, cuda
precision: auto  # bf16 on a CPU that is fast at it; or float32, bf16
