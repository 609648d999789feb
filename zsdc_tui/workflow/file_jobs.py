"""Whole jobs from files to a file. Each checks what it can before the long work, and writes every input row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from zsdc_tui.sdk import ClassInfo, Dataset, InputError, Ints, Values
from zsdc_tui.workflow import exporting, rows, sampling
from zsdc_tui.workflow.cells import cell_text, find_column
from zsdc_tui.workflow.classes import MOST_CLASSES, Classes, check_classes, parse_class
from zsdc_tui.workflow.discover import Group, Grouping, Groups, name_groups
from zsdc_tui.workflow.importing import ImportReport, import_files
from zsdc_tui.workflow.labels import MODEL
from zsdc_tui.workflow.model import Model, rank_documents
from zsdc_tui.workflow.propose import Proposer, Reach, too_few_classes
from zsdc_tui.workflow.reading import ReadOptions

Paths = Sequence[Path | str]


@dataclass(frozen=True)
class JobReport:
    imports: list[ImportReport]
    output: exporting.ExportReport


class FileJobs:
    """`project.files`. On `Project.temporary()` they leave nothing behind but their output."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._toolkit = proposer.toolkit
        self._workspace = proposer.workspace

    def label(
        self,
        files: Paths,
        output: Path | str,
        classes: Iterable[str | ClassInfo] = (),
        *,
        sources: Paths = (),
        label: str | None = None,
        reading: ReadOptions | None = None,
        format: str | None = None,
    ) -> JobReport:
        """Imports, selects, and writes the files' rows with `label`, `confidence` and `label_source`."""
        wanted = [parse_class(given) for given in classes]
        check_classes(wanted)
        if not label and (error := too_few_classes([info.name for info in wanted] or self._workspace.ledger().names)):
            raise error
        plugin = exporting.prepare_output(self._workspace, output, format, [*files, *sources])
        with self._workspace.change():
            if wanted:
                Classes(self._workspace).replace(wanted)
            imports = import_files(self._workspace, files, reading, sources=sources, label=label)
        self._proposer.update(Reach.ALL)
        return JobReport(
            imports, exporting.write_labelled(self._proposer, _keys(imports[: len(files)]), output, plugin)
        )

    def predict(
        self,
        model: Model,
        files: Paths,
        output: Path | str,
        *,
        reading: ReadOptions | None = None,
        format: str | None = None,
    ) -> JobReport:
        """Writes the files' rows with the model's labels."""
        workspace = self._workspace
        plugin = exporting.prepare_output(workspace, output, format, files)
        imports = import_files(workspace, files, reading)
        ranking, keys = rank_documents(model, workspace), _keys(imports)

        def added(part: Ints) -> dict[str, Sequence[Any]]:
            best = ranking.best[part]
            return rows.as_label_columns(model.classes, best, ranking.confidence[part], np.where(best < 0, -1, MODEL))

        dataset = rows.dataset(workspace, keys, added, as_text=False, classes=model.classes)
        written = exporting.write(self._toolkit, dataset, output, plugin)
        counts, notes = np.bincount(ranking.best[keys] + 1, minlength=len(model.classes) + 1)[1:], written.notes
        if len(workspace.catalog().distinct) > sampling.WHOLE:
            notes = ["The model read a sample and the hardest rows, and taught a faster one the rest.", *notes]
        by_class = dict(zip(model.classes, counts.tolist(), strict=True))
        return JobReport(
            imports, exporting.ExportReport(len(keys), 0, {"model": int(counts.sum())}, by_class, notes, written.paths)
        )

    def discover(
        self,
        files: Paths,
        output: Path | str | None = None,
        count: int | None = None,
        *,
        within: str | None = None,
        split: int | None = None,
        reading: ReadOptions | None = None,
        format: str | None = None,
    ) -> tuple[Grouping, list[ImportReport]]:
        """Writes the files' rows, or with no files all that were grouped, with `cluster` and `cluster_name`."""
        workspace, groups = self._workspace, Groups(self._proposer)
        plugin = exporting.prepare_output(workspace, output, format, files) if output else None
        imports = import_files(workspace, files, reading) if files else []
        grouping = groups.discover(count, within=within) if split is None else groups.split(split, count)
        names = np.array([None, *(group.name for group in grouping.groups)], object)

        def added(part: Ints) -> dict[str, Sequence[Any]]:
            numbers = grouping.numbers[part]
            return {"cluster": [n or None for n in numbers.tolist()], "cluster_name": names[numbers].tolist()}

        if output and plugin:
            keys = _keys(imports) if imports else np.flatnonzero(grouping.numbers)
            exporting.write(self._toolkit, rows.dataset(workspace, keys, added, as_text=False), output, plugin)
        return grouping, imports

    def name(
        self,
        files: Paths,
        group: str,
        output: Path | str | None = None,
        *,
        reading: ReadOptions | None = None,
        format: str | None = None,
    ) -> tuple[dict[str, Group], list[ImportReport]]:
        """Names the groups in the column `group`, and writes a row for each."""
        workspace = self._workspace
        plugin = exporting.prepare_output(workspace, output, format, files) if output else None
        imports = import_files(workspace, files, reading)
        catalog, keys = workspace.catalog(), _keys(imports)
        keys = keys[catalog.has_text[keys]]
        column = find_column(
            group, list(dict.fromkeys(c for file in catalog.files for c in file.columns)), imports[0].name
        )
        cells = [values.get(column) for values in rows.own_rows(workspace, keys, as_text=False)]
        given = {name: cell for cell in cells if (name := cell_text(cell).strip())}
        if not 1 <= len(given) <= MOST_CLASSES:
            raise InputError(
                f"The column {column!r} holds {len(given):,} groups.", f"It must hold 1 to {MOST_CLASSES:,}."
            )
        order = {
            name: n for n, name in enumerate(sorted(given, key=lambda name: (len(name) * name.isdigit(), name)), 1)
        }
        numbers = np.zeros(catalog.slots, np.int16)
        numbers[keys] = [order.get(cell_text(cell).strip(), 0) for cell in cells]
        named = dict(zip(order, name_groups(self._toolkit, numbers), strict=True))
        if output and plugin:
            table = [_group_row(given[name], found) for name, found in named.items()]
            dataset = Dataset(lambda: table, len(table), lambda row: str(row["names"][0]), ("names",))
            exporting.write(self._toolkit, dataset, output, plugin)
        return named, imports


def _keys(imports: list[ImportReport]) -> Ints:
    if not imports:
        raise InputError("No file was given.")
    return np.concatenate([report.keys for report in imports])


def _group_row(given: object, group: Group) -> Values:
    return {
        "group": given,
        "names": [name.text for name in group.names],
        "keywords": group.keywords,
        "size": group.size,
        "scores": [round(name.score, 4) for name in group.names],
        "via": [name.via or None for name in group.names],
    }
