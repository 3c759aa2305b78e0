"""`stichos inspect`: what a study would read, before any training."""

from collections import Counter

from stichos.cli.terminal import TerminalProgress, print_table, say
from stichos.corpus.document import FOREIGN, Document
from stichos.corpus.habits import spelling_warnings
from stichos.errors import StichosError, some_of
from stichos.workflows.config import TrainConfig
from stichos.workflows.inspect import write_texts
from stichos.workflows.train import survey

_FIRST_WORDS = 6


def inspect(config: TrainConfig) -> None:
    with TerminalProgress() as progress:
        corpus, problems = survey(config, progress)
    layer = config.model.layer
    print_table(
        ["Document", "Role", "Words", "First words", "Words dropped"],
        [
            (
                member.document.title,
                member.author if member.role == "known" else member.role,
                member.document.words,
                " ".join(member.document.layers[layer].tokens(0, _FIRST_WORDS)),
                _dropped(member.document),
            )
            for member in corpus.members
        ],
    )
    for document in corpus.documents:
        if len(document.layers[layer]) < config.model.sequence_length:
            say(f"{document.title} is too short to score: a segment needs {config.model.sequence_length} words.")
    for warning in spelling_warnings(corpus):
        say(warning)
    if corpus.members:
        say(f"The texts as read (words/) and what was left out (dropped.csv): {write_texts(corpus, config)}")
    if problems:
        raise StichosError(*problems)
    if isinstance(corpus.library, list):
        works = Counter(str(member.author) for member in corpus.library)
        say(f"The library has: {some_of([f'{name} ({count})' for name, count in works.items()], 100)}.")
    shared = [name for name in corpus.documents[0].layers if all(name in other.layers for other in corpus.documents)]
    say(f"{len(corpus.members)} documents in {config.language.name}, layers {', '.join(shared)}. No problems found.")


def _dropped(document: Document) -> str:
    examples = {FOREIGN: f" ({', '.join(document.foreign_examples)})"}
    return "; ".join(f"{what}{examples.get(what, '')}: {count:,}" for what, count in document.dropped.items())
