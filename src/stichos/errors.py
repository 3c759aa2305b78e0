"""The one kind of error that is the user's to mend."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class StichosError(Exception):
    """One or more problems, each a sentence that names its cause and its remedy."""

    def __str__(self) -> str:
        return "\n".join(self.args)

    def problems_of(self, subject: object) -> list[str]:
        """Each begins with the file or text that has it."""
        return [f"{subject}: {problem}" for problem in self.args]


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise StichosError(
            f"This needs the optional '{extra}' extra. In a clone of Stichos, run: pip install \".[{extra}]\""
        ) from error


@contextmanager
def about(subject: object) -> Iterator[None]:
    try:
        yield
    except StichosError as error:
        raise StichosError(*error.problems_of(subject)) from error


@contextmanager
def unreadable(kind: str) -> Iterator[None]:
    """Around a library's parser. None of them has one class of error for a damaged file."""
    try:
        yield
    except StichosError, MemoryError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise StichosError(f"it cannot be read as {kind} ({cause}). Save it again.") from error


def some_of(items: list[str], most: int = 8) -> str:
    """A list short enough for one line of a message."""
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
