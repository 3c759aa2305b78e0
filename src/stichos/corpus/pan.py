"""Folders of PAN author verification problems."""

from dataclasses import dataclass
from pathlib import Path

import regex

from stichos.corpus.files import decode, read_bytes, visible_files
from stichos.errors import StichosError, some_of


@dataclass(frozen=True)
class Problem:
    """Raw text, since case and punctuation are good evidence in modern writing."""

    name: str
    known: tuple[str, ...]
    unknown: str
    same_author: bool | None


def read_problems(folder: Path, encodings: tuple[str, ...]) -> list[Problem]:
    """Each folder with an unknown.txt is a problem. A truth.txt beside them has lines of `ID Y` or `ID N`."""
    if not folder.is_dir():
        raise StichosError(f"{folder}: there is no such folder. Check corpus.train and corpus.test.")
    faults: list[str] = []

    def text(path: Path) -> str:
        try:
            return decode(read_bytes(path), encodings)
        except StichosError as error:
            faults.append(f"{path}: {error}")
            return ""

    truth = {}
    files: dict[Path, list[Path]] = {}
    for path in visible_files(folder):
        files.setdefault(path.parent, []).append(path)
        if path.name.lower() == "truth.txt":
            for name, answer in regex.findall(
                r"(?im)^\s*([^\s,;]+)[\s,;]+([YN])[\s,;]*$", "\n".join(text(path).splitlines())
            ):
                truth[path.parent, name.casefold()] = answer.upper() == "Y"
    problems = []
    for home, paths in files.items():
        known, unknown = (
            [" ".join(text(p).split()) for p in paths if p.name.lower().startswith(kind)]
            for kind in ("known", "unknown")
        )
        if known and len(unknown) == 1:
            problems.append(
                Problem(home.name, tuple(known), unknown[0], truth.get((home.parent, home.name.casefold())))
            )
        elif known or unknown:
            faults.append(
                f"{home}: a problem needs one unknown.txt and at least one known*.txt. Complete or remove it."
            )
    if not problems:
        faults.append(f"{folder}: it has no problems. Each is a folder with known01.txt and unknown.txt.")
    if len({problem.name for problem in problems}) < len(problems):
        faults.append(f"{folder}: two problems have one name. Give the folder of a single set.")
    if truth and (missing := [problem.name for problem in problems if problem.same_author is None]):
        faults.append(f"{folder}: truth.txt has no line 'ID Y' or 'ID N' for {some_of(missing)}. Add them.")
    if faults:
        raise StichosError(*faults)
    return problems
