"""Label files as scholars keep them, matched to the verses of a text.

A verse that is split between labels (2:4a and 2:4b) takes the label of its first half.
"""

from collections import defaultdict
from dataclasses import dataclass

import regex

from stichos.corpus.books import CANON, book_name
from stichos.corpus.downloads import locate
from stichos.corpus.labels import NO_LABEL, Labels, label_key, labels_in_order, plain_number
from stichos.corpus.references import ReferenceIndex, parse_point
from stichos.corpus.settings import LabelledCorpus
from stichos.corpus.tables import Row, Sheet, column_key, find_column, is_comment, read_sheets
from stichos.errors import StichosError, about, some_of

_PLACES = {
    "ref": ("ref", "refs", "reference", "references", "passage", "passages", "range", "osisid", "location"),
    "book": ("book",),
    "chapter": ("chapter", "chap", "ch"),
    "verse": ("verse", "verses", "vs", "v", "line", "lines"),
    "start": ("start", "from", "first", "versestart", "startverse", "fromverse", "firstverse", "startref"),
    "end": ("end", "to", "last", "verseend", "endverse", "toverse", "lastverse", "endref"),
}
_LABEL_HEADINGS = ("label", "labels", "source", "class", "stratum", "author", "hand", "p")
_NOT_LABELS = ("note", "notes", "comment", "comments", "text", "id", "no", "index")
_WITH_VERSE = regex.compile(r"\d[:.,]\d")
_NUMBERS = regex.compile(r"(?![01]$)\d[\d:.\p{Pd}a-d]*")


@dataclass(frozen=True)
class _Claim:
    row: str
    reference: str
    label: str


def read_labels(settings: LabelledCorpus, refs: list[str], all_refs: list[str], encodings: tuple[str, ...]) -> Labels:
    """`refs` are the verses under study, and `all_refs` those of the whole text, which the labels may cover."""
    with about(settings.labels):
        claims = _all_claims(read_sheets(locate(str(settings.labels)), encodings), settings.column)
        by_ref = _resolve(claims, all_refs)
        return labels_in_order([by_ref.get(ref) for ref in refs], settings)


def _all_claims(sheets: list[Sheet], column: str | None) -> list[_Claim]:
    """A workbook may have a sheet for each book, beside others with a key or notes."""
    tables = [sheet for sheet in sheets if _book_of(sheet) or _has_references(sheet)]
    tables = tables or [max(sheets, key=lambda sheet: len(sheet.rows))]
    each = [_claims(sheet, column, _of_sheet(sheet, len(tables))) for sheet in tables]
    books = [book for claims in each for book in {_book_in(claim.reference) for claim in claims}]
    if len(tables) > 1 and ("" in books or len(set(books)) < len(books)):
        raise StichosError(
            f"it has labels on several sheets ({some_of([sheet.name for sheet in tables])}). "
            "Name each after its own book, or hide all but one."
        )
    return [claim for claims in each for claim in claims]


def _of_sheet(sheet: Sheet, sheets: int) -> str:
    """Richter and Mark may be scholars as well as books."""
    if sheets > 1:
        return f" of {sheet.name}"
    return f" of {sheet.name} (a sheet's name counts as its book)" if _book_of(sheet) else ""


def _book_of(sheet: Sheet) -> str:
    return sheet.name if book_name(sheet.name) in CANON else ""


def _has_references(sheet: Sheet) -> bool:
    places = next(filter(None, (_places(cells) for _, cells in sheet.rows)), {})
    return any(regex.match(r".{0,20}\d", cells[index]) for _, cells in sheet.rows for index in places.values())


def _places(header: list[str]) -> dict[str, int]:
    """The columns that give a reference, if this row is a header."""
    places = {part: index for part, names in _PLACES.items() if (index := find_column(header, *names)) is not None}
    return places if places.keys() & {"ref", "chapter", "verse", "start"} else {}


def _claims(sheet: Sheet, column: str | None, of_sheet: str) -> list[_Claim]:
    rows = [(number, cells) for number, cells in sheet.rows if not is_comment(cells)]
    for position, (_, header) in enumerate(rows):
        if places := _places(header):
            body = [(number, cells) for number, cells in rows[position + 1 :] if cells != header]
            label = _label_column(header, body, set(places.values()), column)
            _refuse_stray_cells(header, body, {*places.values(), label})
            break
    else:
        body, places, label = _without_known_header(rows)
    are_names = sum(cells[label][:1].isalpha() for _, cells in body) >= len(body) / 2
    refs_have_verses = "ref" in places and any(_WITH_VERSE.search(cells[places["ref"]]) for _, cells in body)
    claims, above = [], dict.fromkeys(places, "")
    for number, cells in body:
        own = {part: cells[index] for part, index in places.items()}
        # A book or chapter is often written once, or in merged cells, for all the rows below it.
        parts = own | {"book": own.get("book") or above.get("book") or _book_of(sheet)}
        if "chapter" in own and not own["chapter"] and book_name(parts["book"]) == book_name(above.get("book", "")):
            parts["chapter"] = above["chapter"]
        above = parts
        if label_key(cells[label]) in NO_LABEL:
            continue
        if not any(own.values()):
            raise StichosError(f"row {number}{of_sheet} has a label but no reference. Fill it in, or delete the row.")
        if parts.get("chapter") == "" and not parts.get("ref") and (parts.get("verse") or parts.get("start")):
            raise StichosError(f"row {number}{of_sheet} has a verse but no chapter. Fill it in.")
        if _ref_needs_more(parts, refs_have_verses):
            raise StichosError(
                f"in row {number}{of_sheet}, the reference is spread over columns that do not go together. Use one "
                "column 'ref' with ranges such as Gen 1:1-2:4a, and rename the others; or use 'chapter' and 'verse'."
            )
        if are_names and _NUMBERS.fullmatch(cells[label]) and any(cells[label + 1 :]):
            raise StichosError(
                f"in row {number}{of_sheet}, a comma cuts the reference in two. Put it in quotation marks."
            )
        claims.append(_Claim(f"{number}{of_sheet}", _reference(parts), cells[label]))
    return claims


def _ref_needs_more(parts: dict[str, str], refs_have_verses: bool) -> bool:
    """A `ref` of 1-5 beside a chapter, or of Gen 1 beside a verse, would be read as whole chapters."""
    if "ref" not in parts or {"chapter", "verse"} <= parts.keys() or _WITH_VERSE.search(ref := parts["ref"]):
        return False
    beside = {part for part, cell in parts.items() if cell[:1].isdigit() and cell != ref}
    return ("chapter" in beside and not _book_in(ref)) or bool(beside & {"verse", "start"} and not refs_have_verses)


def _refuse_stray_cells(header: list[str], body: list[Row], used: set[int]) -> None:
    """Either would make a row label other verses than it means to."""
    for index in set(range(len(header))) - used:
        filled = [str(number) for number, cells in body if cells[index]]
        is_place = regex.search(
            r"(?i)^(?!.*(?:number of|count|total)).*(?:verse|chapter|\b(?:end|until)\b)", header[index]
        )
        if is_place and any(cells[index][:1].isdigit() for _, cells in body):
            raise StichosError(
                f"the column '{header[index]}' seems to be part of the reference. Use one column 'ref' with ranges "
                "such as Gen 1:1-2:4a, or else rename that one."
            )
        if filled and index - 1 in used and not any(header[index:]) and 2 * len(filled) <= len(body):
            raise StichosError(
                f"row {some_of(filled)} has more cells than the header. Put quotation marks around a cell with a comma."
            )


def _without_known_header(rows: list[Row]) -> tuple[list[Row], dict[str, int], int]:
    """The number of columns says what they are: reference and label, or book, chapter, verse and label."""
    filled = [index for index in range(len(rows[0][1]) if rows else 0) if any(cells[index] for _, cells in rows)]
    layouts = {2: ["ref"], 3: ["chapter", "verse"], 4: ["book", "chapter", "verse"]}
    if len(filled) not in layouts:
        raise StichosError("it has no header that Stichos knows. Head the columns 'ref' and 'label'.")
    has_header = not regex.search(r"\d", "".join(rows[0][1][index] for index in filled[:-1]))
    return rows[has_header:], dict(zip(layouts[len(filled)], filled, strict=False)), filled[-1]


def _label_column(header: list[str], body: list[Row], places: set[int], column: str | None) -> int:
    choices = [index for index in range(len(header)) if index not in places and any(cells[index] for _, cells in body)]
    listed = ", ".join(header[index] for index in choices) or "none"
    if column is not None:
        if (index := find_column(header, column_key(column))) is None:
            raise StichosError(f"it has no column '{column}' (its columns: {listed}). Correct corpus.column.")
        return index
    if (index := find_column(header, *_LABEL_HEADINGS)) is not None:
        return index
    choices = [index for index in choices if header[index] and column_key(header[index]) not in _NOT_LABELS] or choices
    if len(choices) != 1:
        raise StichosError(f"it is not clear which column has the labels ({listed}). Say which with corpus.column=.")
    return choices[0]


def _reference(parts: dict[str, str]) -> str:
    numbers = {part: plain_number(value) for part, value in parts.items()}
    if "ref" in parts and not {"chapter", "verse"} <= parts.keys():
        place = parts["ref"]
    else:
        place = ":".join(filter(None, [numbers.get("chapter"), numbers.get("verse") or numbers.get("start")]))
    if numbers.get("end"):
        place += f"-{numbers['end']}"
    return place if regex.match(r"\d?\W*\p{L}{2}", place) else f"{parts.get('book', '')} {place}".strip()


def _resolve(claims: list[_Claim], refs: list[str]) -> dict[str, str]:
    index = ReferenceIndex(refs)
    named = {_book_in(claim.reference) for claim in claims} - {""}
    if index.books == {""} and len(named) > 1:
        raise StichosError(
            f"it labels several books ({some_of(sorted(named))}), and the text does not say which it is. "
            "Keep only that book's rows."
        )
    # For each verse, who claims its beginning, and who only a later part of it.
    first_halves: dict[int, list[_Claim]] = defaultdict(list)
    second_halves: dict[int, list[_Claim]] = defaultdict(list)
    whole: dict[int, list[_Claim]] = defaultdict(list)
    faults: list[str] = []
    other_books: list[str] = []
    for claim in claims:
        try:
            spans = index.spans(claim.reference)
        except StichosError as error:
            (other_books if _names_another_book(claim.reference, index) else faults).append(f"row {claim.row}: {error}")
            continue
        for span in spans:
            for unit in span.units:
                late, early = span.starts_midway and unit == span.units[0], span.ends_midway and unit == span.units[-1]
                (second_halves if late else first_halves if early else whole)[unit].append(claim)
    # One file may label several books. Rows of books that the text lacks are a fault only if there are no others.
    faults = faults or ([] if whole or first_halves else other_books)
    problems = [f"{fault}." for fault in faults[:8]]
    if any("not in the text" in fault for fault in faults):
        count = f"{len(faults)} rows" if len(faults) > 1 else "This row"
        problems.append(
            f"{count} cannot be placed. Check the numbering: Hebrew verse numbers often differ from English ones."
        )

    labels, conflicts = {}, []
    for unit in sorted({*whole, *first_halves, *second_halves}):
        deciding = whole[unit] + first_halves[unit] or second_halves[unit]
        rivals = deciding + (second_halves[unit] if whole[unit] else [])
        if len({label_key(claim.label) for claim in rivals}) > 1:
            conflicts.append(f"{refs[unit]} ({' but '.join(f'{claim.label} in row {claim.row}' for claim in rivals)})")
        labels[refs[unit]] = deciding[0].label
    if conflicts:
        problems.append(f"some verses have two labels: {some_of(conflicts, 5)}. Keep one for each.")
    if problems:
        raise StichosError(*problems)
    return labels


def _book_in(reference: str) -> str:
    point = parse_point(regex.split(r"[\p{Pd};]", reference)[0])
    return point.book if point else ""


def _names_another_book(reference: str, index: ReferenceIndex) -> bool:
    return _book_in(reference) in CANON and _book_in(reference) not in index.books
