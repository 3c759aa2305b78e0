"""Each kind of run's methods paragraph, made from the settings that it used. [@key] cites from references.py."""

from typing import TYPE_CHECKING

import stichos
from stichos.errors import some_of
from stichos.features.embedding.settings import TrainedSettings
from stichos.models.settings import FrequentWordSettings, LinearSettings
from stichos.report.findings import error_rate
from stichos.text.language import Language

if TYPE_CHECKING:
    from stichos.corpus.members import Corpus
    from stichos.explore.exploration import Exploration
    from stichos.explore.settings import Exploring
    from stichos.partition.analysis import Partition
    from stichos.partition.hands.division import Division
    from stichos.partition.settings import Grid
    from stichos.verification.ensemble import Ensemble

DISTANCES = {
    "delta": ("Burrows's Delta", "burrows2002"),
    "argamon": ("Argamon's Delta", "argamon2008"),
    "eder": ("Eder's Delta", "eder2016"),
    "wurzburg": ("Cosine Delta", "evert2017"),
    "cosine": ("cosine distance", "eder2016"),
    "minmax": ("min-max distance", "eder2016"),
    "simple": ("Eder's simple distance", "eder2016"),
}
LAYERS = {
    "word": "words",
    "lemma": "lemmas",
    "pos": "part-of-speech tags",
    "morph": "morphological tags",
    "pdp": "phrase-dependent parts of speech",
}
_STICHOS = f"Stichos {stichos.__version__}"
_NETWORKS = {
    "hybrid": "a model that adds a bidirectional LSTM to a linear model of character and word n-grams",
    "conv_bilstm": "a convolutional network with a bidirectional LSTM",
}


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def features_in_words(settings: Exploring) -> str:
    if settings.features == "characters":
        return f"character {settings.size}-grams" if settings.size > 1 else "characters"
    return LAYERS[settings.layer] if settings.size == 1 else f"{settings.size}-grams of {LAYERS[settings.layer]}"


def study_methods(ensemble: Ensemble, corpus: Corpus | None, author: str, scored: bool) -> str:
    """Without a corpus, the texts were scored by a stored model."""
    from stichos.verification.verdict import LEAST_WORDS, threshold

    design, verifier = ensemble.design, ensemble.verifier
    sentences = [f"The texts were judged with {_STICHOS}, by the stored model '{ensemble.name}'."]
    if corpus:
        names = {"author": f"by {author}", "other": "by others", "questioned": "in question"}
        names["known"] = f"by the candidates {some_of(corpus.candidates, 12)}"
        sides = {name: [m.document.words for m in corpus.members if m.role == role] for role, name in names.items()}
        listed = [f"{counted(len(own), 'text')} {name} ({sum(own):,} words)" for name, own in sides.items() if own]
        sentences = [f"Authorship was tested with {_STICHOS}, on {_and(listed)}."]
    sentences.append(_reading(ensemble.language))
    if not (verifier and verifier.grounds and verifier.has_rivals):
        lack = (
            "the model is too old"
            if not verifier
            else "there were no rivals"
            if verifier.grounds
            else "too little is known"
        )
        sentences.append(f"No verdict was given, as {lack}.")
    else:
        library = verifier.library
        sentences += [
            "Each questioned text was compared as a whole with the known works and with those of rivals, in a variant "
            "of the impostors method [@koppel2014], by its common words, word pairs, letter triples, and the "
            "beginnings and endings of its words.",
            f"Rivals came from a reference library ({library.name}) of {counted(len(library.writers), 'writer')}"
            f"{', and from the known texts' * verifier.has_outsiders}."
            if library
            else "No reference library was used.",
            f"Left out of it, as they may be among the known writers: {some_of(list(verifier.left_out), 12)}."
            * bool(library and verifier.left_out),
            "The comparison was turned into a likelihood ratio by a regression fitted on Greek, Latin and Arabic works "
            f"of known authorship. A verdict required {LEAST_WORDS} words, a ratio of {threshold(design.risk):g} or "
            "more either way, and agreement with the range of the known works.",
            error_rate(verifier) + (" That was at the default risk of 0.05." if design.risk != 0.05 else ""),
        ]
    return _paragraph(*sentences, _segments(ensemble) if scored else "")


def exploration_methods(found: Exploration, settings: Exploring, language: Language | None, stopped: int) -> str:
    """Without a language, the frequencies came from a table."""
    from stichos.explore import classification, maps, trees

    (low, *_), high, texts = found.sizes, found.sizes[-1], found.texts
    what, (distance, source) = features_in_words(settings) if language else "features", DISTANCES[settings.distance]
    corpus = counted(len(texts), "text")
    if settings.sample_length:
        corpus = f"{len(texts):,} consecutive samples of {settings.sample_length:,} {LAYERS[settings.layer]}"
    elif language:
        corpus += f" ({texts.words.sum():,} {LAYERS[settings.layer]})"
    span = f"{len(found.sizes)} lists of the {low:,} to {high:,} most frequent {what}" if low < high else "that list"
    conditions = [f"that occur in at least {settings.culling:g}% of them"] * bool(settings.culling)
    conditions += [f"apart from a stop list of {counted(stopped, 'item')}"] * bool(stopped)
    sentences = [
        f"With {_STICHOS}, {corpus} were compared by the relative frequencies of the {low:,} most frequent "
        f"{', '.join([what, *conditions]).replace(', that', ' that')}.",
        f"These were left out as too short: {some_of(list(found.left_out), 30)}." * bool(found.left_out),
        _reading(language) if language else "The frequencies were read from a table.",
        f"The distance was {distance} [@{source}], and the tree was built by Ward's method [@ward1963].",
        f"The consensus tree has the branches that are in over half of {trees.RESAMPLES} such trees, made from {span} "
        f"by resampling with replacement [@felsenstein1985], with the seed {settings.seed}.",
        "Principal components were taken from the standardised frequencies, and classical multidimensional scaling "
        f"from the distances. In the network each text is linked to its {min(maps.NEIGHBOURS, len(texts) - 1)} nearest "
        f"neighbours under {'each' if low < high else 'that'} list [@eder2017].",
    ]
    if contrast := found.contrast:
        sentences.append(
            f"{' and '.join(contrast.groups)} were contrasted by Craig's form of Zeta [@burrows2007], on slices of "
            f"{contrast.slice_length:,} {LAYERS[settings.layer]}."
        )
    if found.validation:
        sentences.append(
            f"Attribution to the groups was cross-validated in {found.validation.folds} folds of whole works: by the "
            f"nearest text, by nearest shrunken centroids with a threshold of {classification.SHRINKAGE:g} "
            "[@tibshirani2002], and by a linear support vector machine. The features were chosen once, from all the "
            f"texts and without regard to their groups. The texts were taken to be {texts.work.nunique():,} works."
        )
    return _paragraph(*sentences)


def division_methods(division: Division, name: str, language: Language, layer: str, basis: str) -> str:
    """`layer` says in words what the search read."""
    from stichos.partition.hands import single_works

    return _paragraph(
        f"The text ({name}, {len(division.hands):,} words) was searched for changes of hand with {_STICHOS}.",
        _reading(language),
        f"The search read the {layer}, and tried one join, one inserted passage, and sources that alternate. The "
        "strength of a split is how well ridge regression tells each passage's side from its words, word pairs and "
        "letter triples, having seen neither the passage nor its neighbours.",
        "Its p-value is the share of stretches from single works in which the same search finds a split as strong, "
        "which allows for the drift of subject in any book.",
        basis,
        f"The number of hands was fixed at {division.count}."
        if division.is_forced
        else f"A split was made at p ≤ {single_works.LEVEL} divided by the number of hands found before it, "
        "or where it was stronger than that of every single work.",
        "The words that mark a hand were ranked by log-likelihood [@dunning1993]." * (division.count > 1),
    )


def partition_methods(partition: Partition, name: str, language: Language, grid: Grid, seed: int, basis: str) -> str:
    from stichos.partition.accuracy import LEVEL

    cells, labels = partition.grid, partition.labels
    sentences = [
        f"The {len(partition.document.refs):,} verses of the text ({name}) were sorted into {len(partition.names)} "
        f"clusters with {_STICHOS}, by an unsupervised method [@yoffe].",
        _reading(language),
        "Each verse, with a window of its neighbours, was encoded by the tf-idf of its n-grams, and clustered by "
        f"k-means from {grid.starts} starts, with the seed {seed}. This was done for {counted(len(cells), 'setting')}: "
        f"{_and([LAYERS[layer] for layer in cells.layer.unique()])}; n of {_and(list(map(str, grid.ngram)))}; and "
        f"windows of {_and(list(map(str, grid.window)))} verses on each side.",
    ]
    if labels:
        sentences += [
            "Verses without a label were left out." * bool(partition.metrics["left_out"]),
            f"The clusters were then compared with the labels ({', '.join(labels.names)}) by balanced accuracy, over "
            f"{grid.subsamples} subsamples of up to {grid.subsample_size} verses. The best accuracy on the whole text "
            f"was tested against every rotation of the labels along it. A pass required p < {LEVEL}, and more than "
            "two blocks to a label.",
            "A direct test compared each pair of labelled parts with the sharpest cuts in single works.",
            basis,
            "The words that mark a label were ranked by log-likelihood [@dunning1993].",
        ]
    return _paragraph(*sentences)


def pan_methods(train: int, test: int, seed: int) -> str:
    return (
        f"With {_STICHOS}, {counted(test, 'verification problem')} were answered by a logistic regression fitted on "
        f"{counted(train, 'training problem')}, with the seed {seed}. Each pair of texts was compared by cosines of "
        "character n-grams and frequent tokens, and each cosine was standardised against a cohort of other texts, in "
        "a variant of the impostors method [@koppel2014]."
    )


def sweep_methods(settings: list[str], first: str, account: str) -> str:
    """`account` is the paragraph of the job `first`."""
    return (
        f"The analysis was run under {counted(len(settings), 'setting')}: {some_of(settings, 24)}. Each has its own "
        f"report. Under {first}, the method was as follows. {account}"
    )


def _segments(ensemble: Ensemble) -> str:
    design, model, embedding = ensemble.design, ensemble.design.model, ensemble.design.embedding
    how = _NETWORKS.get(model.kind, f"the model '{model.name}'")
    if isinstance(model, LinearSettings):
        how = "logistic regression" if model.loss == "logistic" else "a linear support vector machine"
        how += " on character and word n-grams"
    elif isinstance(model, FrequentWordSettings):
        how = "the impostors method [@koppel2014] with " * (model.kind == "imposters")
        how += "{} [@{}] on the {:,} commonest".format(*DISTANCES[model.distance], model.frequent_words)
        how += f" of them that are in {model.culling:g}% of the known texts" if model.culling else " of them"
    vectors = f"Its word vectors were those of {getattr(embedding, 'model', embedding.name)}."
    if isinstance(embedding, TrainedSettings):
        made = "trained on" if embedding.kind == "trained" else "factorised from PPMI [@levy2015] in"
        vectors = f"Its subword vectors [@bojanowski2017], of {embedding.dimension} dimensions, were {made} the "
        vectors += "known texts." if design.protocol == "controlled" else "study's texts."
    return _paragraph(
        f"Apart from the verdicts, segments of {model.sequence_length} {LAYERS[model.layer]} were classed by {how}, "
        "after the method of short patterns [@avros].",
        f"All but {model.function_word_count} function words were masked." * model.function_words,
        vectors * model.reads_vectors,
        f"It was trained {counted(design.seeds, 'time')}, with seeds from {design.seed}, "
        + (
            f"each time with one of up to {design.fold_count} folds of the known texts held out."
            if design.protocol == "controlled"
            else "with no known text held out, as in the published protocol."
        ),
    )


def _reading(language: Language) -> str:
    rules = {"generic": "general rules", "stylo": "rules after stylo [@eder2016]"}.get(language.name)
    rules = rules or f"rules for {language.name.capitalize()}"
    levelled = "case and punctuation" if language.keep_accents else "case, punctuation and diacritics"
    return f"Words were read by its {rules}, without regard to {levelled}."


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
