"""Each piece of work beside the usual way of doing it."""

from statistics import median

import numpy as np
from bench import row, settings, timed

import stichos
from stichos.corpus.downloads import locate
from stichos.features.embedding.learning import learn_embedding
from stichos.features.segmentation import segment
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import SILENT
from stichos.validation.contrasts import make_contrasts
from stichos.validation.folds import make_fold
from stichos.verification.study import training_order
from stichos.workflows import partition, train
from stichos.workflows.config import PartitionConfig, TrainConfig


def network(bench):
    """With --quick, Keras trains three seeds, and the other seventeen are counted at the fastest one's time."""
    config = settings(TrainConfig, "train", "corpus=moses", "protocol=paper")
    corpus, _ = train.survey(config, SILENT)
    texts = segment([member.document for member in training_order(corpus.members)], config.model)
    segments = texts.segments.select(np.arange(len(texts.segments)))
    _, vectors = learn_embedding(config.embedding, segments, None, config.language, config.compute, SILENT)
    [contrast], seeds = (
        make_contrasts(training_order(corpus.members), [], texts, []),
        3 if bench.quick else config.seeds,
    )
    data = {"table": (vectors.table - vectors.mean) * vectors.scale, "rows": vectors.rows, "seeds": seeds}
    labels = contrast.sides[texts.owners]
    for seed in range(seeds):
        split = make_fold(contrast, texts, [], config.design, seed).split
        data |= {f"train{seed}": split.train, f"validation{seed}": split.validation}
        data[f"scored{seed}"] = np.flatnonzero(labels < 0)
    np.savez(bench.folder / "moses.npz", labels=labels, **data)
    whole, keras = bench.peer("keras_network.py", bench.folder / "moses.npz")
    peer_seconds = whole + (config.seeds - seeds) * min(keras["seconds"])
    paper = bench.stichos("train", "corpus=moses", "protocol=paper", "out=paper")
    accuracies = bench.summary("paper")["validation_accuracy"], keras["validation_accuracy"]
    name = "`train corpus=moses protocol=paper` (validation {:.3f}; Keras {:.3f})".format(*accuracies)
    row(name, paper.seconds, paper.peak_gb, "Keras", peer_seconds)


def grid(bench):
    """With --quick, scikit-learn does every seventh cell, which meets every layer, size and window, and is scaled."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    config = settings(PartitionConfig, "sweep", "corpus=exodus")
    document, _ = partition.load(config)
    verses, random = len(document.refs), np.random.default_rng(0)
    cells = [(layer, n, w) for layer in document.layers.values() for n in config.grid.ngram for w in config.grid.window]

    def plain(layer, size, window):
        bounds = [(layer.starts[max(0, i - window)], layer.starts[min(verses, i + window + 1)]) for i in range(verses)]
        texts = [" ".join(layer.tokens(*pair)) for pair in bounds]
        options = {"token_pattern": r"\S+", "lowercase": False, "sublinear_tf": True}
        points = TfidfVectorizer(ngram_range=(size, size), **options).fit_transform(texts)
        KMeans(2, n_init=50).fit(points)
        for _ in range(10):
            KMeans(2, n_init=50).fit(points[random.choice(verses, 250, replace=False)])

    done = cells[3::7] if bench.quick else cells
    peer_seconds = timed(lambda: [plain(*cell) for cell in done]) * len(cells) / len(done)
    for extra in ([], ["tracking.enabled=false"]):
        ours = bench.stichos("sweep", "corpus=exodus", *extra)
        row(f"`{' '.join(['sweep corpus=exodus', *extra])}`", ours.seconds, ours.peak_gb, "scikit-learn", peer_seconds)


def delta(bench):
    def ours():
        texts = {path.stem: path.read_text("utf-8") for path in sorted(bench.novels.glob("*.txt"))}
        stichos.delta_distances(texts, language="english")

    _, peer = bench.peer("faststylometry_delta.py", bench.novels)
    row(
        "Delta on nine novels, API",
        median(timed(ours) for _ in range(3)),
        None,
        "faststylometry",
        median(peer["seconds"]),
    )


def contextual(bench):
    """With --quick, on 320 segments from all over the study."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    config = settings(TrainConfig, "train", "embedding=mbert")
    whole = segment(train.survey(config, SILENT)[0].documents, config.model).segments
    segments = Segments(whole.vocabulary, whole.tokens[::17][:320]) if bench.quick else whole
    AutoModel.from_pretrained(config.embedding.model)  # neither side pays for the download

    def plain():
        tokeniser, model = (kind.from_pretrained(config.embedding.model) for kind in (AutoTokenizer, AutoModel))
        with torch.inference_mode():
            for start in range(0, len(segments), 32):
                batch = [segments.spelt(index) for index in range(start, min(start + 32, len(segments)))]
                model(**tokeniser(batch, is_split_into_words=True, padding=True, return_tensors="pt"))

    def vectors(compute):
        return learn_embedding(config.embedding, segments, None, config.language, compute, SILENT)[1].open_table()

    ours = timed(lambda: vectors(config.compute))
    both = (torch.tensor(vectors(one)).float() for one in (config.compute, Compute(precision="float32")))
    cosines = torch.cosine_similarity(*both)
    likeness = f"cosine to float32's {cosines.mean():.5f}; least {cosines.min():.4f}"
    row(f"mBERT vectors of {len(segments):,} segments ({likeness})", ours, None, "transformers", timed(plain))


def startup(bench):
    def typical(run):
        return median(run().seconds for _ in range(3))

    torch = typical(lambda: bench.python("import torch"))
    for arguments, code in (("train --help", 0), ("train seeds=0", 1), ("inspect", 0)):
        ours = typical(lambda arguments=arguments, code=code: bench.stichos(*arguments.split(), expect=code))
        row(f"`{arguments}`", ours, None, "`import torch`", torch)
    demo = bench.stichos("train", cache="cold")
    row("`train`, the demo, cold", demo.seconds, demo.peak_gb)

    commands = {
        "`evaluate` on Titus": [
            "evaluate",
            "model_uri=models:/paul/latest",
            f"texts={locate('sblgnt:77-Tit-morphgnt.txt')}",
        ],
        "`explore` on nine novels": ["explore", f"corpus.path={bench.novels}", "language=english"],
        "`divide` on Isaiah": [
            "divide",
            f"corpus.text={bench.mirror / 'openscriptures/morphhb/wlc/Isa.xml'}",
            "language=hebrew",
        ],
    }
    for name, command in commands.items():
        pairs = [(bench.stichos(*command).seconds, bench.python("import torch, mlflow").seconds) for _ in range(3)]
        ours, both = map(median, zip(*pairs, strict=True))
        row(name, ours, None, "`import torch, mlflow`", both)
