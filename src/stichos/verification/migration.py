"""Bring a stored model of format 1 to the present fields. Its scores stay as they were, and it gives no verdicts."""

import numpy as np

from stichos.features.ngrams import character_ngrams
from stichos.features.segments import word_codes
from stichos.storage import Json

_SKETCH_STEP = 16


def from_format_1(old: Json) -> Json:
    design, admission = old["design"], old["admission"]
    features = old["features"] | _ngram_vocabulary(old["features"])
    classifiers = [
        {
            "candidate": verifier["name"],
            "seeds": [
                {"seed": design["seed"] + turn, "unmasked": old["unmasked"]}
                | {"weights": _weights(design["model"]["kind"], weights, features), "held_out_documents": []}
                for turn, weights in enumerate(verifier["weights"])
            ],
            "controls": verifier["calibration"],
            "word_weights": dict(
                zip(verifier["word_weights"]["words"], verifier["word_weights"]["weights"].tolist(), strict=True)
            ),
        }
        for verifier in old["verifiers"]
    ]
    codes = admission["training_sketch"]
    sketch = {"codes": codes, "owners": np.zeros(len(codes), np.int32), "step": _SKETCH_STEP}
    return (
        old
        | {"classifiers": classifiers, "verifier": None, "known_texts": admission | {"sketch": sketch}}
        | _embedding(old)
    )


def _ngram_vocabulary(features: Json) -> Json:
    """Character n-grams were kept as strings. The code of each is that of its one run of full length."""
    if "characters" not in features:
        return {}
    strings = features["characters"]
    codes, lengths = np.zeros(len(strings), np.uint64), np.array([len(string) for string in strings])
    for length in set(lengths.tolist()):
        codes[lengths == length] = character_ngrams([string for string in strings if len(string) == length], [length])[
            0
        ]
    return {"ngrams": {"characters": codes, "words": features["phrases"], "numbered_words": features["words"]}}


def _weights(kind: str, weights: Json, features: Json) -> Json:
    """All seeds shared one set of features. Now each has its own."""
    if kind == "linear":
        return weights | {"ngrams": features["ngrams"]}
    if kind == "hybrid":
        linear = weights | {"ngrams": features["ngrams"]}
        return weights | {"linear": linear, "subwords": word_codes(features["subwords"])}
    if kind in ("delta", "imposters"):
        return weights | {"frequent": weights | {"words": [features["words"][i] for i in weights["columns"]]}}
    return weights


def _embedding(old: Json) -> Json:
    if (state := old["embedding"]) is None:
        return {}
    return {"embedding": state | {"encoder": state | {"precision": "auto"}, "unmasked": old["unmasked"]}}
