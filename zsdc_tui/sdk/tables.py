"""The values that pass between zsdc and its readers and exporters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from zsdc_tui.sdk.errors import InputError

Values = dict[str, Any]  # a row's columns in order, holding only what JSON can


@dataclass(frozen=True)
class Source:
    """A file or folder to read. Gzip and stdin have already become a plain file at `path`."""

    path: Path
    name: str  # what the user calls it, for messages
    encoding: str | None = None  # the user's choice, if any
    text_columns: tuple[str, ...] = ()  # the user's choice, if any

    def error(self, line: int, cause: str, remedy: str = "") -> InputError:
        """The error for damage at a line."""
        return InputError(f"{self.name}, line {line}: {cause}.", remedy)

    def check_expansion(self, size: int, packed: int | None = None) -> None:
        """Refuses the file if it, or its first `packed` bytes, would unpack to a `size` beyond reason."""
        if size > 100_000_000 and size > 200 * (packed or self.path.stat().st_size):
            raise InputError(
                f"{self.name} expands to more than 100 MB and more than 200 times its size.",
                "If that is as it should be, save its rows as plain CSV or JSON Lines.",
            )


class Skip(NamedTuple):
    """A row that was read and not imported."""

    line: int
    reason: str


@dataclass
class Table:
    """A reader's result. `rows` yields (line, values) once, and may add to `skipped` as it goes.

    A reader that knows where the text is says so in `text_columns`; otherwise zsdc finds it. A reader of a
    labelling tool's export puts its verdicts in the columns `label`, `label_source` and `answer`.
    """

    rows: Iterable[tuple[int, Values]]
    text_columns: tuple[str, ...] = ()
    encoding: str | None = None
    skipped: list[Skip] = field(default_factory=list)
    format: str | None = None  # what the file turned out to hold, if the reader's name does not say


Rows = Callable[[], Iterable[Values]]  # each call starts from the first row again


@dataclass(frozen=True)
class Dataset:
    """What an exporter writes. Labelled rows have the columns `label`, `confidence` and `label_source`."""

    rows: Rows
    count: int
    text: Callable[[Values], str]  # a row's text, whichever columns hold it
    text_columns: tuple[str, ...] = ("text",)
    classes: Sequence[str] = ()
    test: "Dataset | None" = None  # the other side of a split; only exporters of folders are given one
    about: Sequence[str] = ()  # sentences for a data card: the model, the audit
