"""How a corpus is described."""

from typing import Literal, Self

from pydantic import model_validator

from stichos.settings import Settings

Role = Literal["author", "other", "known", "questioned"]
Format = Literal[
    "text", "beta-code", "docx", "odt", "epub", "pdf", "html", "xml", "usfm", "sefaria",
    "morphgnt", "tahot", "tagnt", "openiti", "tesserae", "conllu", "text-fabric",
]  # fmt: skip


class Entry(Settings):
    path: str
    role: Role
    title: str | None = None
    author: str | None = None  # a candidate's name; on the other side, books of one author are held out together
    work: str | None = None  # parts of one work are held out together, and count as one book
    range: str | None = None
    format: Format | None = None
    group: str | None = None  # in an exploration, in place of the author
    edition: str | None = None  # the user's credit, for the report


class StudyCorpus(Settings):
    """Known and questioned documents: in `documents`, or in the folder, CSV or YAML file at `path`."""

    kind: Literal["verification", "candidates"]
    name: str | None = None
    author: str | None = None
    path: str | None = None
    documents: tuple[Entry, ...] = ()
    credits: tuple[str, ...] = ()


class TextsCorpus(Settings):
    """Texts with no roles: a folder or a list at `path`, or else a table of their `frequencies`."""

    kind: Literal["texts"]
    name: str | None = None
    path: str | None = None
    frequencies: str | None = None


class LibrarySettings(Settings):
    """The built-in library of the language, or the folder or list at `path`."""

    name: Literal["built_in", "none"]
    path: str | None = None

    @model_validator(mode="after")
    def _not_both(self) -> Self:
        if self.name == "none" and self.path:
            raise ValueError("give library=none or library.path, not both")
        return self


class LabelledCorpus(Settings):
    """One text, and perhaps a hypothesis about its sources."""

    kind: Literal["labelled"]
    name: str | None = None
    text: str
    range: str | None = None
    format: Format | None = None
    labels: str | None = None
    column: str | None = None
    contrast: tuple[str, ...] = ()
    labelled_only: bool = False
    class_names: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    credits: dict[str, str] = {}  # noqa: RUF012


class PanCorpus(Settings):
    kind: Literal["pan"]
    name: str = "pan"
    train: str
    test: str
