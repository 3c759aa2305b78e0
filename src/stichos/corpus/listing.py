"""Which files make a study: from its folders, or from a CSV or YAML list."""

from collections import Counter
from difflib import get_close_matches
from pathlib import Path

import regex

from stichos.corpus.files import as_saved, is_text_fabric, visible_files
from stichos.corpus.lists import listed_entries
from stichos.corpus.settings import Entry, StudyCorpus
from stichos.errors import StichosError, some_of
from stichos.storage import as_unicode

ROLES = {"verification": ("author", "other", "questioned"), "candidates": ("known", "questioned")}
_OTHER_FOLDERS = ["other", "other authors", "outsiders", "impostors", "rivals", "not author"]
_STYLO_FOLDERS = {"primary_set": "known", "secondary_set": "questioned"}
_NO_GROUPS = {"corpus", "known", "questioned", *_STYLO_FOLDERS}
_STYLO_FILES = {"table_with_frequencies.txt", "wordlist.txt", "stylo_config.txt"}
_RESULT_MARKS = (".stichos.json", "mlflow.db")


def list_entries(corpus: StudyCorpus, encodings: tuple[str, ...], problems: list[str]) -> list[Entry]:
    """Every document of the study, under a title of its own. What is wrong is added to `problems`."""
    roles = ROLES[corpus.kind]
    entries = list(corpus.documents)
    if corpus.path is not None:
        path = as_saved(Path(corpus.path).expanduser())
        if not path.exists():
            raise StichosError(f"{path}: there is no such folder or file. Check corpus.path.")
        if path.is_dir() and any(side.name.lower() == "primary_set" for side in path.iterdir()):
            roles = ROLES["candidates"]
        entries += (
            _folder_entries(path, roles, problems) if path.is_dir() else listed_entries(path, encodings, problems)
        )
    elif not entries:
        raise StichosError(f"Say where the texts are: corpus.path=FOLDER, which holds {'/, '.join(roles)}/.")
    if not any(entry.role == roles[0] for entry in entries):
        problems.append(
            f"{corpus.path or corpus.name}: the '{roles[0]}' side has no documents. "
            f"Put some in its {roles[0]}/ folder, or list some with the role '{roles[0]}'."
        )
    problems += [
        f"{entry.path}: this kind of study has no role '{entry.role}'. Use one of: {', '.join(roles)}."
        for entry in entries
        if entry.role not in roles
    ]
    return with_titles(_one_spelling([_with_author(entry) for entry in entries if entry.role in roles]))


def library_entries(path: Path, encodings: tuple[str, ...], problems: list[str]) -> list[Entry]:
    """A work's author is given in the list, or is its subfolder, or else begins the name of its file."""
    if not path.exists():
        raise StichosError(f"{path}: there is no such folder or file. Check library.path.")
    entries = _without_roles(path, encodings, problems)
    if not entries and not problems:
        problems.append(f"{path}: the library has no texts. Check library.path, or use library=none.")
    return with_titles(
        [
            entry.model_copy(update={"author": entry.author or _author_in_name(entry) or _file_title(entry)})
            for entry in entries
        ]
    )


def grouped_entries(path: Path, encodings: tuple[str, ...], problems: list[str]) -> list[Entry]:
    """Texts to explore. Each one's `author` is its group, if it has one: found as in a library, or given as `group`."""
    if not path.exists():
        raise StichosError(f"{path}: there is no such folder or file. Check corpus.path.")
    entries = _without_roles(path, encodings, problems)
    has_groups = any(entry.group for entry in entries)
    if not path.is_dir() and (has_groups or any(entry.author for entry in entries)):
        groups = [entry.group if has_groups else entry.author for entry in entries]  # an empty cell is no group
    else:
        entries = [entry for entry in entries if not _is_a_result(Path(entry.path), path)]
        groups = [e.author if e.author and e.author.lower() not in _NO_GROUPS else _author_in_name(e) for e in entries]
    return with_titles(
        _one_spelling([entry.model_copy(update={"author": own}) for entry, own in zip(entries, groups, strict=True)])
    )


def group_in_title(title: str, separator: str = "_") -> str | None:
    """Austen_Pride, Jane Austen - Emma, or as in Tesserae and OpenITI, silius_italicus.punica. Not St.Paul."""
    marks = (regex.search(mark, title) for mark in (f" - |{regex.escape(separator)}", r"(?<=\w{3})\.(?=\p{L})"))
    return next((title[: mark.start()].strip() or None for mark in marks if mark), None)


def _without_roles(path: Path, encodings: tuple[str, ...], problems: list[str]) -> list[Entry]:
    if not path.is_dir():
        return listed_entries(path, encodings, problems, role="known")
    folders = {file: file.relative_to(path).parts[:-1] for file in visible_files(path)}
    return [
        Entry(path=str(file), role="known", author=as_unicode(own[0]) if own else None) for file, own in folders.items()
    ]


def _is_a_result(file: Path, folder: Path) -> bool:
    """Of an earlier run in the folder of texts, by Stichos or by stylo."""
    inside = [parent for parent in file.parents if folder in parent.parents]
    return file.name in _STYLO_FILES or any((one / mark).exists() for one in inside for mark in _RESULT_MARKS)


def _file_title(entry: Entry) -> str:
    return _titles(entry.model_copy(update={"title": None, "range": None}))[0]


def _author_in_name(entry: Entry) -> str | None:
    return group_in_title(_file_title(entry), "." if entry.path.endswith(".tess") else "_")


def questioned_entries(path: Path) -> list[Entry]:
    """A file, or every file in a folder."""
    files = visible_files(path) if path.is_dir() and not is_text_fabric(path) else [path]
    if not files:
        raise StichosError(f"{path}: the folder has no files. Put the texts to score in it.")
    return with_titles([Entry(path=str(file), role="questioned") for file in files])


def with_titles(entries: list[Entry]) -> list[Entry]:
    """Name each document after its file, with as much of its path as tells it from the others."""
    options = [_titles(entry) for entry in entries]
    titles = [choices[0] for choices in options]
    for attempt in range(1, max(map(len, options), default=0)):
        counts = Counter(titles)
        titles = [
            title if counts[title] == 1 else choices[min(attempt, len(choices) - 1)]
            for title, choices in zip(titles, options, strict=True)
        ]
    counts = Counter(titles)
    return [
        entry.model_copy(update={"title": title if counts[title] == 1 else f"{title} ({position})"})
        for position, (entry, title) in enumerate(zip(entries, titles, strict=True), 1)
    ]


def _titles(entry: Entry) -> list[str]:
    path = Path(as_unicode(entry.path))
    if entry.title:
        return [entry.title, f"{entry.title} ({path.name})"]
    # OpenITI names have dots but no extension.
    stem = path.stem if path.suffix[1:].isalpha() or len(path.suffix) < 2 else path.name
    names = ["/".join([*path.parts[-depth - 1 : -1], stem]) for depth in range(3)] + ["/".join(path.parts[-2:])]
    return [f"{name} ({entry.range})" if entry.range else name for name in names]


def _with_author(entry: Entry) -> Entry:
    if entry.role != "known" or entry.author:
        return entry
    return entry.model_copy(update={"author": _author_in_name(entry) or _file_title(entry)})


def _one_spelling(entries: list[Entry]) -> list[Entry]:
    """Austen and AUSTEN are one writer."""
    names = {entry.author.casefold(): entry.author for entry in reversed(entries) if entry.author}
    return [entry.model_copy(update={"author": entry.author and names[entry.author.casefold()]}) for entry in entries]


def _role_of(folder: Path) -> str:
    name = folder.name.strip().lower()
    return _STYLO_FOLDERS.get(name, name)


def _folder_entries(folder: Path, roles: tuple[str, ...], problems: list[str]) -> list[Entry]:
    sides = [side for side in sorted(folder.iterdir()) if side.is_dir() and not side.name.startswith((".", "_"))]
    entries = []
    for role in roles:
        for side in [side for side in sides if _role_of(side) in (role, f"{role}s")]:
            sides.remove(side)
            for file in visible_files(side):
                *subfolders, _ = file.relative_to(side).parts
                author = as_unicode(subfolders[0]) if role == "known" and subfolders else None
                entries.append(Entry.model_validate({"path": str(file), "role": role, "author": author}))
    strays = [side.name for side in sides if side.name not in ("outputs", "mlruns")]
    if entries and strays and not any(entry.role == "questioned" for entry in entries):
        problems.append(f"{folder}: nothing is in questioned/, and {some_of(strays)} is not read. Rename the folder.")
    # Outsiders are optional, so a misnamed folder of them would otherwise pass in silence.
    meant = [name for name in strays if get_close_matches(name.lower(), _OTHER_FOLDERS, cutoff=0.65)]
    if meant and "other" in roles and not any(entry.role == "other" for entry in entries):
        problems.append(f"{folder}: {some_of(meant)} is not read. If it holds the outsiders, name it other/.")
    return entries
