"""How a corpus is described."""

from typing import Literal

from stichos.settings import Settings

Role = Literal["author", "other", "known", "questioned"]
Format = Literal["text", "docx", "html", "xml", "morphgnt", "tahot", "openiti", "tesserae", "conllu", "text-fabric"]


class Entry(Settings):
    path: str
    role: Role
    title: str | None = None
    author: str | None = None  # a candidate's name; on the other side, books of one author are held out together
    work: str | None = None  # parts of one work are held out together, and count as one book
    range: str | None = None
    format: Format | None = None


class StudyCorpus(Settings):
    """Known and questioned documents: in `documents`, or in the folder, CSV or YAML file at `path`."""

    kind: Literal["verification", "candidates"]
    name: str | None = None
    author: str | None = None
    path: str | None = None
    documents: tuple[Entry, ...] = ()
    credits: tuple[str, ...] = ()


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
    class_names: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    credits: dict[str, str] = {}  # noqa: RUF012


class PanCorpus(Settings):
    kind: Literal["pan"]
    name: str = "pan"
    train: str
    test: str
