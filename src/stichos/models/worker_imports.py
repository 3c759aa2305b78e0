"""Training's imports, for the workers' server alone.

Lightning imports torchmetrics, which imports these libraries for its metrics of sound and text. A worker uses no such
metric, and they take as long to import as PyTorch.
"""

import os
import sys
from importlib import import_module
from unittest.mock import MagicMock

import_module("torch")  # first, so that it sees no stand-in
_stand_ins = {name: MagicMock() for name in ("scipy.signal", "transformers") if name not in sys.modules}
sys.modules.update(_stand_ins)
try:
    import_module("torchmetrics")
finally:
    for _name in _stand_ins:
        del sys.modules[_name]
import_module("stichos.models.training")
# Lightning sets this for processes that fork. With it, every step of an optimiser looks for the GPU's driver again.
os.environ.pop("PYTORCH_NVML_BASED_CUDA_CHECK", None)
