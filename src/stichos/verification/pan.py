"""Verification as PAN poses it: a few known texts, one unknown text, and no outsiders given.

Each pair is compared under six views of its texts. A similarity is then set against the similarities of both sides to
a cohort of other texts, as in the imposters method. A logistic regression turns these into a probability.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score

from stichos.corpus.pan import Problem
from stichos.errors import StichosError
from stichos.progress import Progress
from stichos.verification.calibration import Regression

NO_ANSWER = 0.5
_TOO_CLOSE = 0.06  # so near a half, c@1 rewards silence more than a guess
_LARGEST_COHORT = 1500
_UNMASKED_WORDS = 200
_FEWEST_OF_A_KIND = 5
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}]*|\S")


@dataclass(frozen=True)
class Answers:
    test: np.ndarray
    cross_validated: np.ndarray  # of the training problems
    test_scores: dict[str, float]  # none without the test's truth
    cross_validated_scores: dict[str, float]
    repeated: int  # test problems that are also training problems


def answer(train: Sequence[Problem], test: Sequence[Problem], seed: int, progress: Progress) -> Answers:
    truth = np.array([bool(problem.same_author) for problem in train])
    if min(truth.sum(), (~truth).sum()) < _FEWEST_OF_A_KIND:
        raise StichosError(
            f"The training folder needs a truth.txt with at least {_FEWEST_OF_A_KIND} problems of each answer."
        )
    evidence = _evidence(train, test, seed, progress)
    fitted, asked = evidence[: len(train)], evidence[len(train) :]

    # Texts recur between problems, so a problem is scored only from problems with which it shares none.
    texts = [{*problem.known, problem.unknown} for problem in train]
    cross_validated = np.full(len(train), NO_ANSWER)
    for index, own in enumerate(texts):
        apart = np.array([own.isdisjoint(other) for other in texts])
        if len(set(truth[apart])) == 2:
            cross_validated[index] = _probabilities(fitted[apart], truth[apart], fitted[[index]])[0]
    answers = _probabilities(fitted, truth, asked)
    answers[[not (problem.unknown and any(problem.known)) for problem in test]] = NO_ANSWER
    scores = {} if test[0].same_author is None else pan_scores(answers, np.array([p.same_author for p in test]))
    repeated = len({(p.known, p.unknown) for p in train} & {(p.known, p.unknown) for p in test})
    return Answers(answers, cross_validated, scores, pan_scores(cross_validated, truth), repeated)


def pan_scores(answers: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """c@1 = (correct + unanswered x correct / n) / n. PAN 2014 ranks by AUC x c@1."""
    answered = answers != NO_ANSWER
    correct = ((answers > NO_ANSWER) == truth)[answered].mean() * answered.mean() if answered.any() else 0.0
    scores = {"c_at_1": float(correct * (2 - answered.mean()))}
    if len(set(truth)) == 2:
        scores["auc"] = float(roc_auc_score(truth, answers))
        scores["auc_x_c_at_1"] = scores["auc"] * scores["c_at_1"]
    return scores


def _probabilities(evidence: np.ndarray, truth: np.ndarray, asked: np.ndarray) -> np.ndarray:
    mean, deviation = evidence.mean(0), evidence.std(0) + 1e-9

    def columns(rows: np.ndarray) -> np.ndarray:
        """The views' mean is added at a large scale, so that regularisation pulls towards equal weights."""
        standard = (rows - mean) / deviation
        return np.column_stack([standard, 3 * standard.mean(1)])

    probabilities = expit(Regression.fit(columns(evidence), truth, strength=0.05).log_odds(columns(asked))).round(4)
    return np.where(np.abs(probabilities - NO_ANSWER) < _TOO_CLOSE, NO_ANSWER, probabilities)


def _evidence(train: Sequence[Problem], test: Sequence[Problem], seed: int, progress: Progress) -> np.ndarray:
    """(problems, measures). The cohort has the training texts and the test's known texts, never its unknown ones."""
    problems = [*train, *test]
    pool = dict.fromkeys([*(text for problem in problems for text in problem.known), *(p.unknown for p in train)])
    texts = list(pool | dict.fromkeys(problem.unknown for problem in test))
    places = {text: place for place, text in enumerate(texts)}
    cohort = np.sort(np.random.default_rng(seed).permutation(len(pool))[:_LARGEST_COHORT])
    pairs = [([places[text] for text in problem.known], places[problem.unknown]) for problem in problems]
    views = _views([texts[place] for place in cohort])
    progress.stage("Comparing the texts", len(views))
    measures = []
    for rewrite, counter in views:
        counts = sparse.csr_array(counter.fit_transform(map(rewrite, texts[: len(pool)])))
        if len(texts) > len(pool):
            counts = sparse.vstack([counts, counter.transform(map(rewrite, texts[len(pool) :]))], "csr")
        for points in _scalings(counts.toarray(), cohort):
            to_cohort = points @ points[cohort].T
            measures.append([_normalised_similarity(points, to_cohort, cohort, *pair) for pair in pairs])
        progress.advance()
    return np.array(measures).T


def _normalised_similarity(
    points: np.ndarray, to_cohort: np.ndarray, cohort: np.ndarray, known: list[int], unknown: int
) -> float:
    """By how many deviations the two sides are nearer each other than each is to the cohort."""
    similarity, strangers = (points[known] @ points[unknown]).mean(), ~np.isin(cohort, [*known, unknown])
    sides = (to_cohort[known].mean(0)[strangers], to_cohort[unknown][strangers])
    return float(sum((similarity - side.mean()) / (side.std() + 1e-9) for side in sides))


def _scalings(counts: np.ndarray, cohort: np.ndarray) -> Iterator[np.ndarray]:
    """Unit vectors of centred square roots, and of z-scores as in Cosine Delta."""
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    for points in (np.sqrt(shares), shares / (shares[cohort].std(0) + 1e-9)):
        points -= points[cohort].mean(0)
        yield points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-12)


def _views(cohort: list[str]) -> list[tuple[Callable[[str], str], CountVectorizer]]:
    spread = Counter(word for text in cohort for word in dict.fromkeys(_WORD.findall(text.lower())))
    common = {word for word, _ in spread.most_common(_UNMASKED_WORDS)}

    def masked(text: str) -> str:
        return _WORD.sub(lambda word: word[0] if word[0].lower() in common else "*", text)

    def shape(text: str) -> str:
        return regex.sub(r"\d+", "0", regex.sub(r"\p{Lu}", "A", regex.sub(r"[\p{Ll}\p{Lo}\p{M}]+", "a", text)))

    def counter(most: int, sizes: tuple[int, int] | None = None) -> CountVectorizer:
        unit = {"analyzer": "char", "ngram_range": sizes} if sizes else {"analyzer": _TOKEN.findall}
        return CountVectorizer(lowercase=False, min_df=2, max_features=most, dtype=np.float32, **unit)

    return [
        (masked, counter(5000, (3, 4))),
        (shape, counter(2000, (1, 4))),
        (str, counter(5000, (2, 3))),
        (str, counter(20_000, (4, 4))),
        (str.lower, counter(300)),
        (str.lower, counter(5000)),
    ]
