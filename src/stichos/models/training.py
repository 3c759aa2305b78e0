"""Train a network with Lightning."""

import logging
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import Callback, EarlyStopping, ModelCheckpoint
from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from stichos.errors import StichosError
from stichos.hardware import repeatable_on_gpu
from stichos.models.batches import Batch, Batches, Collate
from stichos.models.interface import Split, balanced_accuracy
from stichos.models.settings import NetworkSettings

for _logger in ("lightning.pytorch", "lightning.fabric"):
    logging.getLogger(_logger).setLevel(logging.ERROR)

_OPTIMISERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}
_MONITOR = "validation_loss"


class SegmentClassifier(lightning.LightningModule):
    """A network with its loss and its optimiser."""

    def __init__(self, network: nn.Module, settings: NetworkSettings, steps: int) -> None:
        super().__init__()
        self.network, self.settings, self.steps = network, settings, steps

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimiser = _OPTIMISERS[self.settings.optimizer](self.parameters(), lr=self.settings.learning_rate, fused=True)
        if not self.settings.learning_rate_decay:
            return optimiser
        decay = torch.optim.lr_scheduler.LinearLR(optimiser, start_factor=1, end_factor=0, total_iters=self.steps)
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": decay, "interval": "step"}}

    def training_step(self, batch: Batch) -> dict[str, Tensor]:
        margins = self.network(batch).float()
        loss = nn.functional.binary_cross_entropy_with_logits(margins, batch["labels"], batch["weights"])
        return {"loss": loss, "margins": margins.detach()}

    def validation_step(self, batch: Batch) -> dict[str, Tensor]:
        return self.training_step(batch)


class LearningCurves(Callback):
    """Loss and balanced accuracy by epoch. A barebones trainer, which is the quickest, records nothing itself."""

    def __init__(self) -> None:
        self.curves: dict[str, list[float]] = defaultdict(list)
        self.steps: dict[str, list[tuple[Tensor, Tensor, Tensor]]] = defaultdict(list)

    def on_train_batch_end(self, trainer: Any, module: Any, outputs: Any, batch: Batch, *_: Any) -> None:
        loss = outputs["loss"].detach().expand(len(batch["labels"]))
        self.steps["train" if trainer.training else "validation"].append((loss, outputs["margins"], batch["labels"]))

    def on_validation_batch_end(self, *arguments: Any, **_: Any) -> None:
        self.on_train_batch_end(*arguments)

    def on_validation_epoch_end(self, trainer: Any, module: Any) -> None:
        module.log(_MONITOR, self._end_epoch("validation"))

    def on_train_epoch_end(self, trainer: Any, module: Any) -> None:
        if not np.isfinite(self._end_epoch("train")):
            raise StichosError("Training diverged. Lower model.learning_rate.")

    def _end_epoch(self, stage: str) -> float:
        columns = zip(*self.steps.pop(stage), strict=True)
        losses, margins, labels = (torch.cat(column).float().cpu().numpy() for column in columns)
        self.curves[f"{stage}_loss"].append(float(losses.mean()))
        self.curves[f"{stage}_accuracy"].append(balanced_accuracy(labels, margins > 0))
        return float(losses.mean())


@contextmanager
def reproducibly(seed: int) -> Iterator[None]:
    """Seed PyTorch and keep it to one thread, whose sums come out the same every time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # vanishing gradients would otherwise slow the CPU severalfold
    try:
        with torch.random.fork_rng(), repeatable_on_gpu():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def train(
    network: nn.Module, collate: Collate, split: Split, settings: NetworkSettings, device: torch.device, bf16: bool
) -> dict[str, list[float]]:
    """Train in place, and return the curves. Those of accuracy end at the epoch whose weights are kept."""
    record = LearningCurves()
    training = Batches(collate, split, settings, training=True)
    validation = Batches(collate, split, settings, training=False) if len(split.validation) else None
    module = SegmentClassifier(network, settings, settings.epochs * len(training))
    # The warnings are advice on DataLoaders and loggers, which are not used.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        best, stopping = ModelCheckpoint(folder, monitor=_MONITOR, save_weights_only=True), []
        if validation and settings.patience:
            stopping = [best, EarlyStopping(_MONITOR, patience=settings.patience)]
        trainer = lightning.Trainer(
            accelerator=device.type,
            devices=1,
            precision="bf16-mixed" if bf16 else "32-true",
            max_epochs=settings.epochs,
            callbacks=[record, *stopping],
            barebones=not stopping,
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            plugins=[LightningEnvironment()],  # under Slurm too, a seed is one process and not a rank
        )
        try:
            trainer.fit(module, training, validation)
        except SystemExit as error:  # Lightning's answer to Ctrl-C
            raise KeyboardInterrupt from error
        if stopping:
            kept = torch.load(best.best_model_path, weights_only=True)
            module.load_state_dict(kept["state_dict"])
            for name in ("train_accuracy", "validation_accuracy"):
                del record.curves[name][kept["epoch"] + 1 :]
    return dict(record.curves)
