"""Each network and a transformer on the GPU, beside this machine's CPU. Needs STICHOS_MIRROR.

    python benchmarks/gpu.py [TRANSFORMER]

The two devices draw different dropout, so their seeds agree as two sets of seeds would. One stored model must give
the same margins on both.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from bench import Bench, settings
from scaling import write_study

from stichos.features.embedding.learning import learn_embedding
from stichos.features.segmentation import segment
from stichos.parallel import Compute
from stichos.progress import SILENT
from stichos.verification.study import run_study
from stichos.workflows import train
from stichos.workflows.composing import literal
from stichos.workflows.config import TrainConfig

DEVICES = ("cpu", "cuda")


def on_each_device(work):
    results, seconds = [], []
    for device in DEVICES:
        started = time.perf_counter()
        results.append(work(Compute(device=device, precision="float32")))
        seconds.append(f"{time.perf_counter() - started:.1f} s on {device}")
    return results, ", ".join(seconds)


def network(corpus, config):
    studies, seconds = on_each_device(lambda compute: run_study(corpus, config.design, compute))
    accuracies = " and ".join(f"{study.metrics['heldout_accuracy']:.3f}" for study in studies)
    trained = np.subtract(*(study.attribution.table.score for study in studies))
    stored, _ = on_each_device(lambda compute: studies[1].ensemble.score(corpus.documents, compute).table.score)
    print(f"{config.model.name}: {seconds}; held out {accuracies}; scores differ by up to {abs(trained).max():.2f},")
    print(f"  and those of one stored model by {abs(stored[0] - stored[1]).max():.4f}", flush=True)


def transformer(corpus, config):
    segments = segment(corpus.documents, config.model).segments
    found, seconds = on_each_device(
        lambda compute: learn_embedding(config.embedding, segments, None, config.language, compute, SILENT)[1]
    )
    ours, theirs = (torch.from_numpy(np.array(one.open_table(), np.float32)) for one in found)
    least = torch.cosine_similarity(ours, theirs).min()
    print(f"{config.embedding.model}, {len(segments):,} segments: {seconds}; least cosine {least:.6f}", flush=True)


if __name__ == "__main__":
    print(torch.cuda.get_device_name(), "and", os.cpu_count(), "cores; PyTorch", torch.__version__)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STICHOS_CACHE"] = str(Path(scratch, "cache"))
        bench = Bench(Path(scratch), Path(os.environ["STICHOS_MIRROR"]), Path(), quick=False)
        study = [*write_study(bench, "study", 0.1), f"corpus.path={literal(str(bench.folder / 'study'))}"]
        corpus, _ = train.survey(settings(TrainConfig, "train", *study), SILENT)
        for model in ("hybrid", "conv_bilstm"):
            config = settings(TrainConfig, "train", *study, f"model={model}", "embedding=ppmi")
            train.prepare_training(config)
            run_study(corpus, config.design.model_copy(update={"seed": 100, "seeds": 2}), Compute())  # all is imported
            network(corpus, config)
        for name in sys.argv[1:] or ["google-bert/bert-base-multilingual-cased"]:
            chosen = ["embedding=transformer", f"embedding.model={literal(name)}"]
            transformer(corpus, settings(TrainConfig, "train", *study, *chosen))
