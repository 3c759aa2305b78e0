"""Which device and number format PyTorch should use here."""

import torch

from stichos.errors import StichosError


def choose_device(setting: str) -> torch.device:
    if setting == "cuda" and not torch.cuda.is_available():
        raise StichosError("compute.device=cuda, but PyTorch finds no GPU. Use compute.device=auto.")
    return torch.device("cuda" if setting != "cpu" and torch.cuda.is_available() else "cpu")


def uses_bf16(setting: str, device: torch.device) -> bool:
    """By default, only on a CPU with bf16 instructions. Elsewhere it is emulated, or gains these networks nothing."""
    if setting != "auto":
        return setting == "bf16"
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
