"""Rows of cells to rows with named columns, for delimited text and workbooks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import mode

from zsdc_tui.sdk import Skip, Source, Table, Values
from zsdc_tui.sdk.shape import Cells, find_header, peek


def is_blank(cells: Cells) -> bool:
    return not any(str(cell).strip() for cell in cells)


def name_cells(rows: Iterable[tuple[int, Cells]], source: Source, header: str) -> Table:
    """The table in these numbered rows. `header` is "auto", "first" or "none"."""
    rest = iter(rows)
    first, _ = peek(row for row in rest if not is_blank(row[1]))
    table = Table([], encoding=source.encoding)
    if first:
        sample = [cells for _, cells in first]
        place = find_header(sample, source) if header == "auto" else {"first": 0, "none": None}[header]
        top = [""] * mode(map(len, sample)) if place is None else sample[place]
        body = first[0 if place is None else place + 1 :]
        table.rows = _named(top, body, rest, source, table.skipped)
    return table


def _names(top: Cells) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(top, 1):
        name = str(cell).strip() or f"column{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _named(
    top: Cells, first: list[tuple[int, Cells]], rest: Iterator[tuple[int, Cells]], source: Source, skipped: list[Skip]
) -> Iterator[tuple[int, Values]]:
    names, width = _names(top), len(top)
    used = {place for cells in (top, *(cells for _, cells in first)) for place in _filled(islice(cells, width))}
    margins = [name for place, name in enumerate(names) if place not in used]
    end = max(used, default=0) + 1
    for rows in (first, rest):
        for line, cells in rows:
            if len(cells) != width or not cells[0]:
                if is_blank(cells):
                    continue
                if len(cells) > width and not is_blank(cells[end:]):
                    cause = f"the row has {len(cells)} cells where the table has {width}"
                    raise source.error(line, cause, "Put quotes around any cell that holds the separator.")
            elif cells == top and width > 1:
                skipped.append(Skip(line, "repeats the header"))
                continue
            values = dict(zip(names, cells))  # noqa: B905 (the keyword costs a third of the call)
            for name in margins:
                if values.get(name) == "":
                    del values[name]
            yield line, values


def _filled(cells: Iterable[object]) -> list[int]:
    return [place for place, cell in enumerate(cells) if str(cell).strip()]
