"""Set up a study's verifier: choose the rivals, keep the author out of them, and try it on the known works."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from stichos.features.style import choose_features
from stichos.verification.calibration import Calibration
from stichos.verification.known_works import KnownWork, count_separate
from stichos.verification.library import Library, LibraryText
from stichos.verification.names import may_be_same
from stichos.verification.space import Works
from stichos.verification.verifier import Grounds, HeldOut, Verifier

_REMOTE = 2.0  # where the library has the author's genre, its nearest work is this far in one study of twenty
# With these, trials find the author among his rivals four times in five, and mistake one near rival in forty for him.
_CLOSE, _LIKELY = 1.25, 0.6
_LEAST_GAP = 0.5  # in log10 of the ratio; between true sides it is usually 1 to 3
_MOST_WORKS = 24  # of one writer, to bound the time
_MOST_OUTSIDERS = 100


def build_verifier(
    works: Sequence[KnownWork],
    names: Mapping[str, str | None],
    library: Library | Sequence[LibraryText] | None,
    calibration: Calibration,
) -> Verifier:
    """`names` has what the user calls each candidate. A library is built in, or else is the user's own texts."""
    if not names.keys() <= {work.writer for work in works}:  # someone's texts are all too short
        nothing = np.zeros(0, np.uint64)
        return Verifier(nothing, Works.of([], [], [], nothing), None, calibration)
    separate = {name: count_separate(*_sides(works, name)) for name in names}
    verifier = _verifier(works, library, calibration)
    if verifier.library:
        verifier = _without_the_author(verifier, works, names, separate)
    verifier = _nearest_outsiders_only(verifier, list(names))
    grounds = {name: _grounds(verifier, name, works, separate[name]) for name in names}
    for name, own in grounds.items():  # among candidates, it takes only one of the two to show that they are alike
        also = [
            other for other, theirs in grounds.items() if name in theirs.inseparable and other not in own.inseparable
        ]
        grounds[name] = replace(own, inseparable=own.inseparable + also, may_be_him=own.may_be_him + also)
    return replace(verifier, grounds=grounds)


def _sides(works: Sequence[KnownWork], candidate: str) -> tuple[list[KnownWork], list[KnownWork]]:
    return [work for work in works if work.writer == candidate], [work for work in works if work.writer != candidate]


def _slack(separate_works: int) -> float:
    """Distances are reckoned against those between his works, and parts of one work lie closer than separate ones."""
    return 1.4 if separate_works < 2 else 1.0


def _verifier(
    works: Sequence[KnownWork], library: Library | Sequence[LibraryText] | None, calibration: Calibration
) -> Verifier:
    longest: dict[str, list[KnownWork]] = {}
    for work in sorted(works, key=lambda work: -work.counts.words):
        longest.setdefault(work.writer, []).append(work)
    works = [work for own in longest.values() for work in own[:_MOST_WORKS]]
    if isinstance(library, Library):
        features = library.features
    else:
        texts: list[KnownWork | LibraryText] = [*works, *(library or [])]
        features = choose_features([text.counts for text in texts], [text.writer for text in texts])
        library = Library.of("your own", library, features) if library else None
    given = Works.of([w.title for w in works], [w.writer for w in works], [w.counts for w in works], features)
    return Verifier(features, given, library, calibration)


def _without_the_author(
    verifier: Verifier, works: Sequence[KnownWork], names: Mapping[str, str | None], separate: Mapping[str, int]
) -> Verifier:
    """A library writer may be the author by his name, by a text that both have, or by his style alone."""
    library, left_out = verifier.library, {}
    assert library is not None
    for writer in library.writers:
        for name in filter(None, names.values()):
            if any(may_be_same(name, spelling) for spelling in [writer, *library.other_names.get(writer, [])]):
                left_out[writer] = f"his name is like {name}"
    for document in (document for work in works if work.writer in names for document in work.documents):
        for writer in library.writers_of(document):
            left_out.setdefault(writer, f"he has the text of {document.title}")
    verifier = _leaving_out(verifier, library, left_out)
    for candidate in names:
        for writer in _near_rivals(verifier, candidate, in_library=True):
            theirs = _held_out(verifier, candidate, verifier.works_of([writer], in_library=True), "library")
            if _resembles(theirs, _CLOSE * _slack(separate[candidate])):
                left_out[writer] = "his style cannot be told from the author's, and he may be the same man"
    return verifier if left_out == verifier.left_out else _leaving_out(verifier, library, left_out)


def _resembles(works: Sequence[HeldOut], distance: float) -> bool:
    """It takes a third of a writer's works, since he may have other genres, and one of many may pass by chance."""
    return 0 < len(works) <= 3 * sum(one.log10_lr >= _LIKELY and one.distance < distance for one in works)


def _leaving_out(verifier: Verifier, library: Library, left_out: dict[str, str]) -> Verifier:
    rest = library.without(left_out)
    return replace(verifier, library=rest if rest.writers else None, left_out=dict(left_out))


def _nearest_outsiders_only(verifier: Verifier, candidates: list[str]) -> Verifier:
    """Past a hundred, the rest are too far off to matter, and time would grow with the cube of their number."""
    if len(set(verifier.given.writers) - set(candidates)) <= _MOST_OUTSIDERS:
        return verifier
    impostors = replace(verifier, library=None).impostors(candidates[0])
    nearest = [impostors.space.names[writer] for writer in impostors.by_nearness[:_MOST_OUTSIDERS]] if impostors else []
    return replace(verifier, given=verifier.given.select(np.isin(verifier.given.writers, [*candidates, *nearest])))


def _grounds(verifier: Verifier, candidate: str, works: Sequence[KnownWork], separate: int) -> Grounds:
    own, others = _sides(works, candidate)
    his = [one for work in verifier.works_of([candidate]) for one in _held_out(verifier, candidate, [work], "author")]
    given, listed, resembling = [], [], []
    for writer in _near_rivals(verifier, candidate, in_library=False):
        documents = [document for work in others if work.writer == writer for document in work.documents]
        given += _held_out(verifier, candidate, verifier.works_of([writer]), "outsider", verifier.copies(documents))
    for writer in _near_rivals(verifier, candidate, in_library=True):
        listed += (theirs := _held_out(verifier, candidate, verifier.works_of([writer], in_library=True), "library"))
        resembling += [writer] * _resembles(theirs, np.inf)

    # Each outsider is judged by himself, so that easy ones cannot hide a near one.
    passing = (one for one in given if one.within_range and one.log10_lr >= _LIKELY and one.distance < _CLOSE)
    inseparable = list(dict.fromkeys(one.writer for one in passing))
    confused = 0 < len({one.writer for one in given}) <= 2 * len(inseparable)
    if his and given:  # if the outsiders are the author himself, each hides the rest, but his works fare no better
        gap = np.mean([one.log10_lr for one in his]) - np.mean([one.log10_lr for one in given])
        confused |= bool(gap < _LEAST_GAP and np.mean([one.distance for one in given]) < _CLOSE)
    return Grounds(
        separate_works=separate,
        separate_rival_works=count_separate(others, own)
        + (len(verifier.library.works.titles) if verifier.library else 0),
        a_rival_is_near=not verifier.library or _a_rival_is_near(verifier, candidate, separate),
        sides_are_confused=confused,
        inseparable=inseparable,
        may_be_him=inseparable + resembling,
        held_out=his + given + listed,
    )


def _a_rival_is_near(verifier: Verifier, candidate: str, separate_works: int) -> bool:
    impostors = verifier.impostors(candidate)
    return bool(
        impostors
        and verifier.space.distances(impostors.known, impostors.rivals).min() <= _REMOTE * _slack(separate_works)
    )


def _near_rivals(verifier: Verifier, candidate: str, in_library: bool) -> list[str]:
    """Those nearest to the author, among the outsiders or in the library."""
    impostors, given = verifier.impostors(candidate), len(set(verifier.given.writers))
    ranked = [writer for writer in (impostors.by_nearness if impostors else []) if (writer >= given) == in_library]
    return [verifier.space.names[writer] for writer in ranked[: 6 if in_library else 12]]


def _held_out(
    verifier: Verifier, candidate: str, works: list[int], source: str, also: Sequence[int] = ()
) -> list[HeldOut]:
    space, calibration = verifier.space, verifier.calibration
    if (impostors := verifier.impostors(candidate, [*works, *also], roughly=True)) is None:
        return []
    found = []
    for work, distance in zip(works, space.distances(impostors.known, np.array(works)).tolist(), strict=True):
        one, writer = impostors.measure(space.point(work)), space.names[space.writers[work]]
        within, ratio = calibration.is_within_range(one), calibration.log10_lr(one)
        found.append(HeldOut(space.titles[work], writer, source, one.own_range, within, ratio, distance))
    return found
