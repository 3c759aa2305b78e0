"""Train a network with Lightning, on batches gathered from arrays in memory."""

import copy
import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import lightning
import numpy as np
import torch
from lightning.pytorch.plugins.environments import LightningEnvironment
from torch import Tensor, nn

from stichos.errors import StichosError
from stichos.hardware import choose_device, uses_bf16
from stichos.models.interface import Lesson, balanced_accuracy, row_weights
from stichos.models.network import SCORING_BATCH, Batch, Gather
from stichos.models.settings import NetworkSettings
from stichos.parallel import Compute

for _logger in ("lightning.pytorch", "lightning.fabric"):
    logging.getLogger(_logger).setLevel(logging.ERROR)

_OPTIMISERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}


class Batches:
    """Stands in for a DataLoader, whose work on each item would cost more than the network."""

    def __init__(self, gather: Gather, lesson: Lesson, settings: NetworkSettings, seed: int | None = None) -> None:
        """With a seed these are the training rows, shuffled anew each epoch. Without one, the validation rows."""
        self.gather = gather
        if seed is None:
            self.rows, self.size, self.shuffler = lesson.validation, SCORING_BATCH, None
            self.count = len(self.rows)
        else:
            self.rows, self.size, self.shuffler = lesson.train, settings.batch_size, np.random.default_rng(seed)
            self.count = min(len(self.rows), settings.epoch_segments or len(self.rows))
        self.targets = {
            "labels": lesson.labels[self.rows].astype(np.float32),
            "weights": row_weights(lesson, self.rows, settings.levelling),
        }

    def __len__(self) -> int:
        return -(-self.count // self.size)

    def __iter__(self) -> Iterator[Batch]:
        order = np.arange(len(self.rows)) if self.shuffler is None else self.shuffler.permutation(len(self.rows))
        for start in range(0, self.count, self.size):
            chosen = order[: self.count][start : start + self.size]
            targets = {name: torch.from_numpy(values[chosen]) for name, values in self.targets.items()}
            yield self.gather(self.rows[chosen]) | targets


class SegmentClassifier(lightning.LightningModule):
    """A network with its optimiser, its learning curves and early stopping."""

    def __init__(self, network: nn.Module, settings: NetworkSettings) -> None:
        super().__init__()
        self.network, self.settings = network, settings
        self.curves: dict[str, list[float]] = defaultdict(list)
        self.seen: dict[str, list[tuple[Tensor, Tensor, Tensor]]] = defaultdict(list)
        self.best_state: dict[str, Tensor] | None = None

    def configure_optimizers(self) -> torch.optim.Optimizer:
        optimiser = _OPTIMISERS[self.settings.optimizer]
        return optimiser(self.network.parameters(), lr=self.settings.learning_rate, fused=True)

    def training_step(self, batch: Batch) -> Tensor:
        if self.settings.learning_rate_decay:
            remaining = 1 - self.global_step / (self.settings.epochs * self.trainer.num_training_batches)
            self.trainer.optimizers[0].param_groups[0]["lr"] = self.settings.learning_rate * remaining
        return self._step("train", batch)

    def validation_step(self, batch: Batch) -> None:
        self._step("validation", batch)

    def on_train_epoch_end(self) -> None:
        for stage, steps in self.seen.items():
            losses, margins, labels = (torch.cat(column).float().cpu().numpy() for column in zip(*steps, strict=True))
            self.curves[f"{stage}_loss"].append(float(losses.mean()))
            self.curves[f"{stage}_accuracy"].append(balanced_accuracy(labels, margins > 0))
        self.seen.clear()
        if not np.isfinite(self.curves["train_loss"][-1]):
            raise StichosError("Training diverged. Lower model.learning_rate.")
        if self.settings.patience is not None and "validation_loss" in self.curves:
            epochs_since_best = self.current_epoch - int(np.argmin(self.curves["validation_loss"]))
            if epochs_since_best == 0:
                self.best_state = copy.deepcopy(self.network.state_dict())
            self.trainer.should_stop = epochs_since_best >= self.settings.patience

    def on_train_end(self) -> None:
        if self.best_state is not None:
            self.network.load_state_dict(self.best_state)

    def _step(self, stage: str, batch: Batch) -> Tensor:
        margins = self.network(batch).float()
        loss = nn.functional.binary_cross_entropy_with_logits(margins, batch["labels"], batch["weights"])
        self.seen[stage].append((loss.detach().expand(len(margins)), margins.detach(), batch["labels"]))
        return loss


@contextmanager
def reproducibly(seed: int) -> Iterator[None]:
    """Seed PyTorch and keep it to one thread, whose sums come out the same every time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # vanishing gradients would otherwise slow the CPU severalfold
    try:
        with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def train(
    network: nn.Module, gather: Gather, lesson: Lesson, settings: NetworkSettings, compute: Compute, seed: int
) -> dict[str, list[float]]:
    """Train in place, and return the curves."""
    device = choose_device(compute.device)
    module = SegmentClassifier(network, settings)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # advice on DataLoaders and loggers, which are not used
        trainer = lightning.Trainer(
            accelerator=device.type,
            devices=1,
            precision="bf16-mixed" if uses_bf16(compute.precision, device) else "32-true",
            max_epochs=settings.epochs,
            barebones=True,
            plugins=[LightningEnvironment()],  # under Slurm too, a seed is one process and not a rank
        )
        try:
            validation = Batches(gather, lesson, settings) if len(lesson.validation) else None
            trainer.fit(module, Batches(gather, lesson, settings, seed), validation)
        except SystemExit as error:  # Lightning's answer to Ctrl-C
            raise KeyboardInterrupt from error
    return dict(module.curves)
