"""Finds a table's shape: its header, if it has one, and its text column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from statistics import fmean, median_low
from typing import Any, TypeVar
from unicodedata import normalize

from zsdc_tui.sdk.errors import InputError
from zsdc_tui.sdk.tables import Source, Values

T = TypeVar("T")
Cells = Sequence[Any]

TEXT_NAMES = {
    "text", "body", "content", "sentence", "message", "comment", "review", "tweet", "feedback",
    "本文", "テキスト", "内容", "コメント",
}  # fmt: skip
_COLUMN_NAMES = TEXT_NAMES | {f"{name}s" for name in TEXT_NAMES} | {
    "id", "key", "label", "title", "subject", "description", "category", "topic", "name", "date", "question",
    "ラベル", "件名", "タイトル", "カテゴリ",
}  # fmt: skip
_NUMBER = re.compile(r"[\W\dTZ年月日]*\d[\W\dTZ年月日]*")  # dates and times too
_CODE = re.compile(r"[!-~]*\d[!-~]*")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f]")


class TextColumnError(InputError):
    """The text column is absent or ambiguous. `columns` holds those to choose from, the likeliest first."""

    def __init__(self, cause: str, remedy: str = "", columns: Sequence[str] = ()) -> None:
        super().__init__(cause, remedy)
        self.columns = tuple(columns)


def fold(name: object) -> str:
    """A column's name without the differences of case, width and padding."""
    return normalize("NFKC", str(name)).strip().casefold()


def peek(rows: Iterable[T]) -> tuple[list[T], Iterator[T]]:
    """Enough of the first rows to judge by, and all the rows."""
    rest, first, size = iter(rows), [], 0
    for row in rest:
        first.append(row)
        size += len(repr(row))
        if len(first) == 200 or (size > 2_000_000 and len(first) > 2):
            break
    return first, chain(first, rest)


def names_columns(cells: Cells, source: Source) -> bool:
    """Whether a row holds a word that only a header would."""
    wanted = {fold(name) for name in source.text_columns if not name.isdecimal()}
    return not (_COLUMN_NAMES | wanted).isdisjoint(map(fold, cells))


def find_header(rows: Sequence[Cells], source: Source) -> int | None:
    """Which of these first rows, none of them blank, is the header. Narrower rows above it are titles."""
    texts = [[str(cell).strip() for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in texts]
    usual = median_low(filled[len(filled) // 2 :])
    first = next(place for place, count in enumerate(filled) if count >= usual)
    # A header may leave a column unnamed, as pandas does its index.
    gapped = [first - 1] if first and (filled[first - 1] > 1 or not texts[first - 1][0]) else []
    below = [first + 1] if usual > 1 and filled[first + 1 : first + 2] > [filled[first]] else []
    for place in (*gapped, first, *below):
        top, rest = texts[place], [row for row in texts[place + 1 :] if row != texts[place]]
        # A word such as "feedback" that comes again below is a category, not a column's name.
        names = (
            cell
            for at, cell in enumerate(top)
            if names_columns([cell], source)
            and (fold(cell) == "text" or all(row[at : at + 1] != [cell] for row in rest))
        )
        if any(names):
            return place
    return next((place for place in (first, *gapped) if _stands_apart(texts[place], texts[place + 1 :])), None)


def _stands_apart(top: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    columns = ([row[place] for row in rows if place < len(row) and row[place]] for place in range(len(top)))
    return sum(_vote(name, cells) for name, cells in zip(top, columns, strict=True) if name and cells) > 0


def _vote(name: str, cells: Sequence[str]) -> int:
    """Above zero if `name` reads as the name of these cells, below if as one more of them."""
    for pattern in (_NUMBER, _CODE):
        if fmean(len(cell) < 200 and bool(pattern.fullmatch(cell)) for cell in cells) > 0.8:
            return -2 if pattern.fullmatch(name[:200]) else 2
    if name in cells:
        return -2
    if len(set(cells)) <= len(cells) / 3:
        return 1
    if fmean(map(_words, cells)) < 4:
        return 0
    shortest = sorted(map(len, cells))[len(cells) // 20]
    is_phrase = len(name.split()) <= 3 and _words(name) <= 5 and not re.search(r"\d|[.!?。！？]$", name)
    return 1 if is_phrase and len(name) < shortest else -1


def _words(value: object) -> float:
    """About how many words run on in a value. A list of tags counts as its longest item."""
    runs = re.split(r"[,;|](?=\S)", value[:300]) if isinstance(value, str) else [""]
    return max(sum(word[0].isalpha() for word in run.split()) + len(_UNSPACED.findall(run)) / 2 for run in runs)


def find_text(rows: Sequence[Values], columns: Sequence[str], source: Source) -> tuple[str, ...]:
    """The columns that the user chose, else the one named "text", else the one that is plainly prose."""
    if source.text_columns:
        return tuple(_chosen(name, columns, source) for name in source.text_columns)
    if named := [column for column in columns if fold(column) == "text"]:
        return ("text" if "text" in named else named[0],)
    cells = {c: [row[c] for row in rows if isinstance(row.get(c), str) and row[c].strip()] for c in columns}
    words = {column: fmean(map(_words, found)) for column, found in cells.items() if found}
    prose = [column for column in words if words[column] >= 4]
    likely = (
        [column for column in prose if len(set(cells[column])) > len(cells[column]) / 3 or fold(column) in TEXT_NAMES]
        or [column for column in words if fold(column) in TEXT_NAMES]
        or prose
        or [column for column in words if words[column] >= 2 or len(columns) == 1]
        or [column for column in words if words[column] and len(set(cells[column])) > 0.9 * len(rows)]
    )
    if len(likely) == 1:
        return (likely[0],)
    likely.sort(key=lambda column: -words[column])
    if likely:
        shown = " or ".join(f"{column!r} ({cells[column][0][:30]!r})" for column in likely)
        cause = f"In {source.name}, the text could be {shown}."
    else:
        cause = f"{source.name} has no column that is plainly text. It has: {', '.join(columns)}."
    remedy = "Choose with --text COLUMN, which may repeat to join several."
    raise TextColumnError(cause, remedy, list(dict.fromkeys([*likely, *columns])))


def _chosen(name: str, columns: Sequence[str], source: Source) -> str:
    by_number = {str(number): column for number, column in enumerate(columns, 1)}
    found = name if name in columns else (by_number | {fold(column): column for column in columns}).get(fold(name))
    if found is None:
        raise TextColumnError(f"{source.name} has no column {name!r}.", f"It has: {', '.join(columns)}.", columns)
    return found
