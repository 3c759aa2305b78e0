"""Which device and number format PyTorch should use here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from stichos.errors import StichosError

if TYPE_CHECKING:
    import torch


def choose_device(setting: str) -> torch.device:
    import torch

    if setting == "cuda" and not torch.cuda.is_available():
        raise StichosError("compute.device=cuda, but PyTorch finds no GPU. Use compute.device=auto.")
    return torch.device("cuda" if setting != "cpu" and torch.cuda.is_available() else "cpu")


def uses_bf16(setting: str, device: torch.device) -> bool:
    """By default, only on a CPU with bf16 instructions. Elsewhere it is emulated, or gains these networks nothing."""
    import torch

    if setting != "auto":
        return setting == "bf16"
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


def describe_hardware(device_setting: str, precision: str) -> tuple[str, str]:
    device = choose_device(device_setting)
    return device.type, "bf16" if uses_bf16(precision, device) else "float32"


@contextmanager
def repeatable_on_gpu() -> Iterator[None]:
    """By default cuDNN picks its algorithms freely, and rounds float32 to TF32's ten bits."""
    import torch

    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("highest")
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    finally:
        torch.set_float32_matmul_precision(before)
