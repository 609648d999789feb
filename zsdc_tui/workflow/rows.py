"""Documents as users see them: one at a time, or as rows of an output."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import msgspec
import numpy as np

from zsdc_tui.sdk import Dataset, Floats, InputError, Ints, Values, stage
from zsdc_tui.store.documents import Catalog, ImportedFile
from zsdc_tui.workflow.cells import text_of
from zsdc_tui.workflow.chunks import split
from zsdc_tui.workflow.labels import SOURCES, Labels, LabelSource
from zsdc_tui.workflow.workspace import Workspace

Added = Callable[[Ints], Mapping[str, Sequence[Any]]]  # for some keys, the columns that zsdc adds
_decode = msgspec.json.Decoder().decode


class Proposal(NamedTuple):
    label: str
    confidence: float


@dataclass(frozen=True)
class Document:
    key: int
    text: str
    columns: Values  # the user's own, without the text
    label: str | None
    confidence: float | None
    label_source: LabelSource | None
    proposals: tuple[Proposal, ...]  # the machine's best few, whatever a person decided
    rejected: tuple[str, ...]
    in_audit: bool  # while unanswered, such a document shows no label and no proposal
    is_source: bool
    reason: str = ""  # in a queue: why it is asked about


def checked_keys(catalog: Catalog, keys: Sequence[int] | Ints) -> Ints:
    given = np.asarray(keys)
    if given.size and given.dtype.kind not in "iu":
        raise InputError(f"There is no document with the key {max(keys)!r}.")
    wanted = given.astype(np.int64)
    if len(unknown := wanted[~catalog.has_text[np.where((wanted > 0) & (wanted < catalog.slots), wanted, 0)]]):
        raise InputError(f"There is no document with the key {unknown[0]}.")
    return wanted


def documents(workspace: Workspace, labels: Labels, keys: Ints) -> list[Document]:
    ledger, names = labels.ledger, labels.ledger.names
    ranking, rejections, added = labels.ranking(keys), ledger.rejections(keys), label_columns(labels, keys)
    found = []
    for row, (key, values) in enumerate(zip(keys.tolist(), own_rows(workspace, keys, as_text=True), strict=True)):
        blind = ledger.in_audit[key] and ledger.labels[key] < 0
        best = zip(ranking.classes[row].tolist(), ranking.probabilities[row].tolist(), strict=True)
        found.append(
            Document(
                key,
                values.pop("text"),
                values,
                None if blind else added["label"][row],
                None if blind else added["confidence"][row],
                None if blind else added["label_source"][row],
                tuple(Proposal(names[position], share) for position, share in best if position >= 0 and not blind),
                tuple(names[position] for position in rejections[rejections[:, 0] == row, 1]),
                bool(ledger.in_audit[key]),
                bool(ledger.catalog.is_source[key]),
            )
        )
    return found


def label_columns(labels: Labels, keys: Ints) -> dict[str, Sequence[Any]]:
    return as_label_columns(labels.ledger.names, labels.classes[keys], labels.confidences[keys], labels.sources[keys])


def as_label_columns(names: list[str], classes: Ints, confidences: Floats, sources: Ints) -> dict[str, Sequence[Any]]:
    rounded = confidences.astype(float).round(4).astype(object)
    rounded[classes < 0] = None
    return {
        "label": np.array([*names, None], object)[classes].tolist(),
        "confidence": rounded.tolist(),
        "label_source": np.array([*SOURCES, None], object)[sources].tolist(),
    }


def own_rows(workspace: Workspace, keys: Ints, *, as_text: bool, reserved: Sequence[str] = ()) -> Iterator[Values]:
    """Rows as imported. With `as_text` the text is the column `text`. A `reserved` name gets "input_" before it."""
    catalog = workspace.catalog()
    layouts = [_Layout(file, as_text, reserved) for file in catalog.files]
    files = np.searchsorted([file.first_key for file in catalog.files], keys, "right") - 1
    for number, (text, columns) in zip(files.tolist(), workspace.documents.rows(keys), strict=True):
        yield layouts[number].restore(text, _decode(columns))


def dataset(workspace: Workspace, keys: Ints, added: Added, *, as_text: bool, classes: Sequence[str] = ()) -> Dataset:
    reserved = list(added(keys[:0]))

    def rows() -> Iterator[Values]:
        with stage("Writing", len(keys)) as advance:
            for part in split(keys, 8192):
                block = list(own_rows(workspace, part, as_text=as_text, reserved=reserved))
                for name, cells in added(part).items():
                    for values, cell in zip(block, cells, strict=True):
                        values[name] = cell
                yield from block
                advance(len(part))

    layouts = [_Layout(file, as_text, reserved) for file in workspace.catalog().files]
    columns = tuple(dict.fromkeys(column for layout in layouts for column in layout.text_columns))
    return Dataset(rows, len(keys), partial(text_of, columns=columns), columns, classes)


class _Layout:
    """How one file's stored rows become rows again."""

    def __init__(self, file: ImportedFile, as_text: bool, reserved: Sequence[str]) -> None:
        self._single = file.text_columns[0] if len(file.text_columns) == 1 else None
        self._as_text = as_text
        self._renamed = {self._single: "text"} if as_text and self._single not in (None, "text") else {}
        clashes = [*reserved, "text"] if as_text and self._single != "text" else list(reserved)
        taken = {*file.columns, *clashes}
        for name in (name for name in clashes if name in file.columns and name not in self._renamed):
            new_name = f"input_{name}"
            while new_name in taken:
                new_name = f"input_{new_name}"
            self._renamed[name] = new_name
        self.text_columns = ("text",) if as_text else tuple(self._renamed.get(c, c) for c in file.text_columns)

    def restore(self, text: str, values: Values) -> Values:
        if self._single is not None and text and values.get(self._single) is None:
            values[self._single] = text
        if self._renamed:
            values = {self._renamed.get(name, name): value for name, value in values.items()}
        if self._as_text:
            values["text"] = text
        return values
