"""Chooses the rows of an export, and writes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from zsdc_tui.sdk import Bools, Dataset, InputError, Ints, Plugin, Values
from zsdc_tui.workflow import audit, rows
from zsdc_tui.workflow.labels import SOURCES, Labels
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.sampling import mask_of, rank_within
from zsdc_tui.workflow.toolkit import Toolkit
from zsdc_tui.workflow.workspace import Workspace
from zsdc_tui.workflow.writing import Written, check_output, exporter_for, write_dataset

Rows = Literal["training", "reviewed", "all"]


@dataclass(frozen=True)
class Selection:
    """Which rows to export."""

    rows: Rows = "training"  # decisions and selected proposals, decisions alone, or every document
    split: float | None = None  # the test side's share; answered audit documents are the test side if there are any
    cap: int | None = None  # the most training rows for a class, keeping people's first and then the surest
    balance: bool = False  # cap every class at the size of the smallest


@dataclass(frozen=True)
class ExportReport:
    rows: int
    test_rows: int  # among `rows`
    by_source: dict[str, int]
    by_class: dict[str, int]
    notes: list[str]
    paths: list[Path] = field(default_factory=list)
    first_rows: list[Values] = field(default_factory=list)  # only in a preview

    def __str__(self) -> str:
        count = self.by_source.get
        people, machine = count("human", 0) + count("bulk", 0), count("selected", 0) + count("model", 0)
        parts = [f"{people:,} from people" + (f" ({count('bulk'):,} of them in bulk)" if count("bulk") else "")]
        parts.append(
            f"{machine:,} from the machine" + (f" ({count('selected'):,} selected)" if count("selected") else "")
        )
        if self.rows > people + machine:
            parts.append(f"{self.rows - people - machine:,} with no label")
        where = f" to {', '.join(map(str, self.paths))}" if self.paths else ""
        sides = [f"{self.rows - self.test_rows:,} are for training and {self.test_rows:,} for testing."]
        return "\n".join(
            [
                f"{self.rows:,} row{'s' * (self.rows != 1)}{where}: {', '.join(parts)}.",
                *sides * bool(self.test_rows),
                *self.notes,
            ]
        )


def prepare_output(
    workspace: Workspace, path: Path | str, format: str | None, inputs: Sequence[Path | str] = ()
) -> Plugin:
    """The exporter for an output, which is checked now so that no long work is done in vain."""
    plugin = exporter_for(Path(path), format or ("huggingface" if str(path).endswith("/") else None))
    check_output(Path(path), plugin, [*workspace.protected_paths(), *map(Path, inputs)])
    return plugin


def write(toolkit: Toolkit, dataset: Dataset, path: Path | str, plugin: Plugin) -> Written:
    workspace, context = toolkit.workspace, toolkit.text_context()
    return write_dataset(
        dataset, Path(path), plugin, context, workspace.settings().options, workspace.protected_paths()
    )


def export(proposer: Proposer, path: Path | str, selection: Selection, format: str | None) -> ExportReport:
    plugin = prepare_output(proposer.workspace, path, format)
    dataset, report = _plan(proposer, selection)
    if not dataset.count:
        raise _nothing_to_export(proposer, selection)
    written = write(proposer.toolkit, dataset, path, plugin)
    return replace(report, paths=written.paths, notes=[*report.notes, *written.notes])


def preview(proposer: Proposer, selection: Selection, count: int) -> ExportReport:
    dataset, report = _plan(proposer, selection)
    return replace(report, first_rows=list(islice(dataset.rows(), count)))


def write_labelled(proposer: Proposer, keys: Ints, path: Path | str, plugin: Plugin) -> ExportReport:
    """Writes rows as they were imported, with their labels."""
    labels = proposer.labels()
    added = partial(rows.label_columns, labels)
    dataset = rows.dataset(proposer.workspace, keys, added, as_text=False, classes=labels.ledger.names)
    written = write(proposer.toolkit, replace(dataset, about=_about(proposer, labels)), path, plugin)
    return replace(_report(labels, keys, 0, written.notes), paths=written.paths)


def _plan(proposer: Proposer, selection: Selection) -> tuple[Dataset, ExportReport]:
    _check(selection)
    ledger = proposer.workspace.ledger()
    needs_machine = selection.rows != "reviewed" and (ledger.catalog.has_text & (ledger.labels < 0)).any()
    labels, notes = proposer.labels(Reach.ALL if needs_machine else None), []
    ledger = labels.ledger
    chosen = {"training": labels.training, "reviewed": ledger.labels >= 0, "all": ledger.catalog.has_text}[
        selection.rows
    ]
    audited, test = ledger.in_audit & (ledger.labels >= 0), np.zeros(len(chosen), bool)
    if selection.split and audited.any():
        chosen, test = chosen & ~ledger.in_audit, audited
        notes.append("The test side is the audit's documents, labelled blind.")
    elif selection.split:
        test = _test_side(labels, chosen, selection.split, proposer.toolkit.rng())
        if not test.any() and chosen.any():
            raise InputError("There are too few rows to split.", "Export without a split, or give a larger share.")
        if (test & (ledger.labels < 0)).any():
            notes.append("The test side holds machine labels, so a score on it is agreement, not accuracy.")
    elif selection.rows == "training" and audited.any():
        notes.append(f"The audit's {audited.sum():,} documents are left out; a split makes them the test side.")
    train_keys, test_keys = _capped(labels, np.flatnonzero(chosen & ~test), selection), np.flatnonzero(test)
    if selection.rows == "reviewed" and (rejected := (ledger.teaching & (ledger.labels < 0)).sum()):
        notes.append(f"{rejected:,} rejected documents have no class yet, and are left out.")

    def dataset(keys: Ints) -> Dataset:
        added = partial(rows.label_columns, labels)
        return rows.dataset(proposer.workspace, keys, added, as_text=True, classes=ledger.names)

    whole = replace(
        dataset(train_keys), test=dataset(test_keys) if len(test_keys) else None, about=_about(proposer, labels)
    )
    return whole, _report(labels, np.r_[train_keys, test_keys], len(test_keys), notes)


def _check(selection: Selection) -> None:
    if selection.rows not in get_args(Rows):
        raise InputError(f"There are no {selection.rows!r} rows.", f"Choose from: {', '.join(get_args(Rows))}.")
    if selection.split is not None and not 0 < selection.split < 1:
        raise InputError(f"The test side's share must lie between 0 and 1, not {selection.split:g}.")
    if selection.cap is not None and selection.cap < 1:
        raise InputError(f"The cap must be at least 1, not {selection.cap}.")


def _test_side(labels: Labels, chosen: Bools, share: float, rng: np.random.Generator) -> Bools:
    """The same share of each class's texts, with all copies of a text on one side."""
    catalog = labels.ledger.catalog
    texts = rng.permutation(catalog.distinct_among(chosen))
    classes = labels.classes[texts] + 1
    sizes = np.bincount(classes)
    quotas = np.minimum(np.maximum(np.round(share * sizes), 1), sizes - 1)
    return np.asarray(chosen & mask_of(texts[rank_within(classes) < quotas[classes]], catalog.slots)[catalog.original])


def _capped(labels: Labels, keys: Ints, selection: Selection) -> Ints:
    classes = labels.classes[keys]
    sizes = np.bincount(classes[classes >= 0])
    caps = [selection.cap or len(keys), *(sizes[sizes > 0] if selection.balance else [])]
    if not selection.cap and not selection.balance:
        return keys
    order = np.lexsort((-labels.confidences[keys], labels.sources[keys]))
    return np.sort(keys[order][(rank_within(classes[order]) < min(caps)) & (classes[order] >= 0)])


def _report(labels: Labels, keys: Ints, test_rows: int, notes: list[str]) -> ExportReport:
    sources = np.bincount(labels.sources[keys] + 1, minlength=len(SOURCES) + 1)[1:]
    classes = np.bincount(labels.classes[keys] + 1, minlength=len(labels.ledger.names) + 1)[1:]
    by_class = dict(zip(labels.ledger.names, classes.tolist(), strict=True))
    return ExportReport(len(keys), test_rows, dict(zip(SOURCES, sources.tolist(), strict=True)), by_class, notes)


def _about(proposer: Proposer, labels: Labels) -> list[str]:
    if labels.proposals is None:
        return []
    name = proposer.toolkit.name
    made = f"Machine labels come from the embedder {name('embedder')} and the selector {name('selector')}."
    audited = audit.report(labels)
    return [made, *(audited.lines() if audited.answered else ["No audit has measured their accuracy."])]


def _nothing_to_export(proposer: Proposer, selection: Selection) -> InputError:
    if selection.rows == "reviewed":
        return InputError("Nothing was written: no document has been given a class yet.", "Review some first.")
    if obstacle := proposer.obstacle():
        return InputError(f"Nothing was written. {obstacle.cause}", obstacle.remedy)
    return InputError("Nothing was written: no document is decided or selected.", "Review some, or export all rows.")
