"""CSV and TSV."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from zsdc_plugins.exporters.formulas import MAYBE_GUARDED, unguard
from zsdc_plugins.readers.decoding import LONGEST_ROW, TOO_LONG, first_lines, read_lines, with_encoding
from zsdc_plugins.readers.grid import is_blank, name_cells
from zsdc_tui.sdk import Context, InputError, Source, Table
from zsdc_tui.sdk.shape import names_columns

if TYPE_CHECKING:
    from _csv import Reader

# The rarer a mark is in prose, the more its regularity means, so the rarer comes first and wins a tie.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "none": "\uffff"}
MOST_COLUMNS = 16_384
QUOTES = {"double": '"', "single": "'", "none": None}


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    padded: bool = False

    def parse(self, lines: Iterable[str], strict: bool = False) -> "Reader":
        csv.field_size_limit(LONGEST_ROW)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )

    def rows(self, lines: Sequence[str]) -> list[list[str]]:
        return [row for row in self.parse(lines) if not is_blank(row)]

    def regularity(self, lines: Sequence[str]) -> float:
        """The share of rows that have the usual number of cells, from the first that has several."""
        widths = [len(row) for row in self.rows(lines)]
        for width, count in Counter(width for width in widths if width > 1).most_common(1):
            titles = min(widths.index(width), 5, count - 1)
            return count / (len(widths) - titles)
        return 0

    def has_header(self, lines: Sequence[str], source: Source) -> bool:
        """Whether the first rows that have several cells include the names of columns."""
        wide = [row for row in self.rows(lines[:20]) if len(row) > 1]
        return any(names_columns(row, source) for row in wide[:4])


@dataclass
class Delimited:
    context: Context
    header: str = "auto"
    separator: str = "auto"
    quote: str = "auto"

    def read(self, source: Source) -> Table:
        source = with_encoding(source)
        dialect = self._dialect(source)
        table = name_cells(_rows(source, dialect), source, self.header)
        table.format = "tsv" if dialect.separator == "\t" else "csv"
        return table

    def _dialect(self, source: Source) -> Dialect:
        lines = first_lines(source)
        separators = list(SEPARATORS.values())[:-1] if self.separator == "auto" else [SEPARATORS[self.separator]]
        found = [dialect for separator in separators for dialect in self._variants(separator, lines)]
        best = max(found, key=lambda d: d.has_header(lines, source) + 1.5 * d.regularity(lines))
        if self.separator == "auto" and _is_one_column(best, lines, source):
            best = Dialect(SEPARATORS["none"], QUOTES.get(self.quote, '"'))
        if any(len(row) > MOST_COLUMNS for row in best.parse(lines)):
            raise InputError(f"{source.name} has more than {MOST_COLUMNS:,} columns, which is the limit.")
        if self.quote == "auto" and best.separator in ("\t", SEPARATORS["none"]):
            try:  # Many programs write such files with no quoting at all.
                deque(best.parse(read_lines(source), strict=True), 0)
            except csv.Error:
                return best._replace(quote=None)
        return best

    def _variants(self, separator: str, lines: Sequence[str]) -> Iterator[Dialect]:
        wide = [row for row in Dialect(separator, None).rows(lines) if len(row) > 1 and row[1]]
        starts = [row[1][0] for row in wide if row[1][0] != '"']
        padded = starts[:1] == [" "] and starts.count(" ") > 0.9 * len(starts)
        yield Dialect(separator, QUOTES.get(self.quote, '"'), padded)
        if self.quote == "auto" and any(cell.startswith("'") for row in wide for cell in row):
            yield Dialect(separator, "'", padded)


def _is_one_column(dialect: Dialect, lines: Sequence[str], source: Source) -> bool:
    """Whether the separators are only the punctuation of a list of texts."""
    if dialect.has_header(lines, source):
        return False
    top, regularity = next(iter(dialect.rows(lines)), []), dialect.regularity(lines)
    if dialect.padded:
        return regularity < 1 or (len(top) == 1 and names_columns(top, source))
    return regularity <= 0.5 or (len(top) == 1 and names_columns(top, source) and regularity < 1)


def _rows(source: Source, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    reader, line = dialect.parse(read_lines(source), strict=True), 1
    try:
        for cells in reader:
            yield line, list(map(unguard, cells)) if MAYBE_GUARDED.search("".join(cells)) else cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise source.error(line, TOO_LONG) from None
        remedy = "Close it, and double any quote inside a cell. If quotes are plain text here, --set csv.quote=none."
        raise source.error(line, "a quote opens a cell and does not close at its end", remedy) from None
