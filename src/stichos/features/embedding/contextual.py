"""One vector for each word in its segment, from any Hugging Face encoder or decoder: the mean of its pieces'.

A segment is encoded by itself, so that no word's vector knows of another segment. The vectors go straight to a
file in the cache and are memory-mapped from there.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from stichos import cache
from stichos.errors import StichosError, import_extra
from stichos.features.embedding.settings import ContextualSettings
from stichos.features.embedding.vectors import Lookup
from stichos.features.segments import MASK, Segments
from stichos.features.spelling import RESPELLINGS, Spelling
from stichos.parallel import Compute, Precision
from stichos.progress import Progress
from stichos.storage import file_digest

_PIECES_IN_BATCH = 1024  # enough to fill a core's matrix units, and little enough to stay in its cache
_SEGMENTS_AT_ONCE = 2048
_SAMPLE = 500  # segments
_UNKNOWN_COST = 10  # in pieces: all of such a word is lost
_NEARLY = 1.1  # a fuller spelling is worth so many more pieces


@dataclass(frozen=True)
class Transformer:
    model: str
    revision: str | None
    depth: int | None
    precision: Precision  # as it was set for training
    spelling: Spelling = "normalised"

    def embed(self, segments: Segments, compute: Compute, progress: Progress) -> Lookup:
        from stichos.hardware import choose_device, uses_bf16

        # With Slurm, compute.device speaks of the nodes, and this runs where the command does.
        device = choose_device(compute.device if compute.engine == "local" or compute.device == "cpu" else "auto")
        bf16 = uses_bf16(self.precision if compute.precision == "auto" else compute.precision, device)
        table = cache.cached_file(
            self._entry(segments, device.type, bf16) / "contextual.npy",
            lambda path: _write(path, self, self.spelt(segments), device.type, bf16, progress),
        )
        rows = np.arange(segments.tokens.size, dtype=np.int32).reshape(segments.tokens.shape)
        return Lookup(str(table), rows, self.coverage(segments))

    def coverage(self, segments: Segments) -> float:
        return cache.cached(self._entry(segments) / "coverage.npz", float, lambda: _coverage(self, segments))

    def spelt(self, segments: Segments) -> Segments:
        """As this model is given them."""
        if self.spelling == "normalised" or segments.printed is None:
            return segments
        return Segments(list(map(RESPELLINGS[self.spelling], segments.printed.vocabulary)), segments.printed.tokens)

    def _entry(self, segments: Segments, *hardware: object) -> Path:
        folder = Path(self.model)
        files = [file_digest(file) for file in sorted(folder.iterdir()) if file.is_file()] if folder.is_dir() else []
        key = [self.model, self.revision, self.depth, files, self.spelt(segments).fingerprint, *hardware]
        return cache.entry("vectors", *key, cache.code_version("features/embedding"))


def pin(settings: ContextualSettings, compute: Compute) -> Transformer:
    """Name the very folder or commit, so that a stored model keeps the vectors that it was trained on."""
    source = Transformer(settings.model, settings.revision, settings.depth, compute.precision)
    if is_local := (folder := Path(settings.model).expanduser()).is_dir():
        source = replace(source, model=str(folder.resolve()))
    _load("AutoConfig", source)
    if is_local:
        return source
    from huggingface_hub import try_to_load_from_cache  # it comes with the extra that `_load` asks for

    config = try_to_load_from_cache(settings.model, "config.json", revision=settings.revision)
    return replace(source, revision=Path(config).parent.name) if isinstance(config, str) else source


def with_best_spelling(source: Transformer, segments: Segments) -> Transformer:
    """The spelling that a model was trained on is the one that its tokeniser cuts into the fewest pieces."""
    if segments.printed is None:
        return source
    tokeniser, sample = _tokeniser(source), _sample(segments)
    # An uncased tokeniser would lower the words itself, but it turns a final sigma into a medial one.
    is_uncased = tokeniser.tokenize("A Α") == tokeniser.tokenize("a α")
    options = [replace(source, spelling=name) for name in RESPELLINGS if "lower" in name or not is_uncased]
    costs = [
        sum(
            len(ids) + _UNKNOWN_COST * (tokeniser.unk_token_id in ids)
            for _, ids in _pieces(tokeniser, one.spelt(sample))
        )
        for one in options
    ]
    return next(one for one, cost in zip(options, costs, strict=True) if cost <= _NEARLY * min(costs))


def _load(loader: str, source: Transformer, **options: Any) -> Any:
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    transformers = import_extra("transformers", "transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, loader).from_pretrained(
            source.model, revision=source.revision, trust_remote_code=False, **options
        )
    except (OSError, ValueError) as error:
        raise StichosError(
            f"The model '{source.model}' could not be loaded ({str(error).splitlines()[0]}) "
            "Check its name and your connection, or set embedding.model to a folder that holds it."
        ) from error


def _tokeniser(source: Transformer) -> Any:
    tokeniser = _load("AutoTokenizer", source, add_prefix_space=True)  # without it, GPT-2 glues words together
    if len(tokeniser) <= len(tokeniser.all_special_ids):
        raise StichosError(f"The model '{source.model}' has no vocabulary. Add its tokenizer's files.")
    return tokeniser


def _sample(segments: Segments) -> Segments:
    return segments.select(np.arange(0, len(segments), max(1, len(segments) // _SAMPLE)))


def _pieces(tokeniser: Any, segments: Segments) -> list[tuple[str, list[int]]]:
    """Each token, with the pieces that it is cut into."""
    words = [[word] for word in segments.vocabulary]
    pieces = tokeniser(words, is_split_into_words=True, add_special_tokens=False)["input_ids"]
    return [(segments.vocabulary[token], pieces[token]) for token in segments.tokens.ravel().tolist()]


def _coverage(source: Transformer, segments: Segments) -> float:
    """Any model can spell a word out in letters or bytes. It knows those whose pieces have about two letters."""
    tokeniser = _tokeniser(source)
    pieces = [(word, ids) for word, ids in _pieces(tokeniser, source.spelt(_sample(segments))) if word != MASK]
    # Its alphabet says nothing of a word of one letter, unless all are, as in Chinese.
    longer = [(word, ids) for word, ids in pieces if len(word) > 1] or pieces
    known = [0 < len(ids) <= (len(word) + 1) // 2 and tokeniser.unk_token_id not in ids for word, ids in longer]
    return float(np.mean(known or [False]))


def _write(path: Path, source: Transformer, segments: Segments, device: str, bf16: bool, progress: Progress) -> None:
    import torch

    from stichos.hardware import repeatable_on_gpu

    tokeniser, depth = _tokeniser(source), {}
    if source.depth:
        depth["num_hidden_layers"] = min(source.depth, _load("AutoConfig", source).num_hidden_layers)
    model = _load("AutoModel", source, dtype=torch.bfloat16 if bf16 else torch.float32, **depth)
    model = model.to(device).eval()
    # RoBERTa's family counts two positions that it cannot use.
    limit = min(tokeniser.model_max_length, getattr(model.config, "max_position_embeddings", 514) - 2)
    length, width = segments.tokens.shape[1], model.config.hidden_size
    progress.stage("Computing contextual vectors (once for these texts)", len(segments))
    with path.open("wb") as file, torch.inference_mode(), repeatable_on_gpu():
        header = {"descr": "<f2", "fortran_order": False, "shape": (len(segments) * length, width)}
        np.lib.format.write_array_header_1_0(file, header)
        for start in range(0, len(segments), _SEGMENTS_AT_ONCE):
            texts = [segments.spelt(row) for row in range(start, min(start + _SEGMENTS_AT_ONCE, len(segments)))]
            windows = tokeniser(
                texts, is_split_into_words=True, truncation=True, max_length=limit, return_overflowing_tokens=True
            )
            owners = windows["overflow_to_sample_mapping"]
            spare = len(texts) * length  # the row that special tokens fall into
            sums, counts = torch.zeros(spare + 1, width), torch.zeros(spare + 1)
            for batch in _batches_of_equal_length([len(ids) for ids in windows["input_ids"]]):
                ids = torch.tensor([windows["input_ids"][window] for window in batch], device=device)
                words = torch.tensor(
                    [
                        spare if word is None else owners[window] * length + word
                        for window in batch
                        for word in windows.word_ids(window)
                    ]
                )
                sums.index_add_(0, words, model(ids).last_hidden_state.flatten(0, 1).float().cpu())
                counts.index_add_(0, words, torch.ones(len(words)))
                for window in batch:
                    if window == 0 or owners[window - 1] != owners[window]:
                        progress.advance()
            file.write((sums / counts.clamp(min=1)[:, None])[:spare].half().numpy().tobytes())


def _batches_of_equal_length(lengths: list[int]) -> Iterator[list[int]]:
    """No padding is ever computed."""
    for length in sorted(set(lengths)):
        members = [index for index, other in enumerate(lengths) if other == length]
        size = max(1, _PIECES_IN_BATCH // length)
        yield from (members[start : start + size] for start in range(0, len(members), size))
