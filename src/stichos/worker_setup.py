"""The first import of the workers' server, and of nothing else."""

import atexit
import gc
import os

import joblib  # noqa: F401 (a job under Hydra's joblib launcher hands on joblib's way of starting processes)

# Imports make millions of lasting objects, which the collector would scan, and so copy into each worker.
gc.disable()
os.register_at_fork(before=gc.freeze, after_in_child=gc.enable)
atexit.register(os._exit, 0)  # there is nothing to tidy, and Triton would report the frozen objects as leaked
