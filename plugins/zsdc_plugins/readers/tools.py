"""Turns the rows that labelling tools write into plain columns: `label`, `label_source` and `answer`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from zsdc_tui.sdk import Table, Values
from zsdc_tui.sdk.shape import peek

_ANSWERS = ("accept", "reject", "ignore")


def from_tool(table: Table) -> Table:
    """The table in plain columns if a tool wrote it, and otherwise as it is."""
    first, rows = peek(table.rows)
    sample = [row for _, row in first]
    for name, recognises, convert in (
        ("label-studio", _is_label_studio, _label_studio),
        ("prodigy", _is_prodigy, _prodigy),
        ("doccano", _is_doccano, _doccano),
        ("spacy", _is_spacy, _spacy),
    ):
        if sample and recognises(sample):
            return replace(table, rows=((line, convert(row)) for line, row in rows), format=name)
    return replace(table, rows=rows)


def _object(value: object) -> Values:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: object) -> list[Values]:
    return [item for item in _list(value) if isinstance(item, dict)]


def _verdict(labels: Sequence[Any], source: object) -> Values:
    """A document has one label here, so several are kept aside in `labels`, and none of them is taken."""
    if len(labels) == 1:
        return {"label": labels[0], "label_source": source}
    return {"label": None, "label_source": None} | ({"labels": list(labels)} if labels else {})


def _source(labels: Sequence[Any], exported: Values, by_person: bool) -> str:
    """Who gave these labels. What we exported holds while the label is the same and nobody has confirmed it."""
    finer = "bulk" if by_person else "selected"
    if exported.get("label_source") == finer and list(labels) == [exported.get("label")]:
        return finer
    return "human" if by_person else "model"


def _is_label_studio(rows: Sequence[Values]) -> bool:
    has_results = any(isinstance(row.get(key), list) for row in rows for key in ("annotations", "predictions"))
    return has_results and all(isinstance(row.get("data"), dict) and "text" not in row for row in rows)


def _label_studio(task: Values) -> Values:
    def choices(answer: Values) -> list[Any]:
        return [
            c for result in _objects(answer.get("result")) for c in _list(_object(result.get("value")).get("choices"))
        ]

    annotations = [a for a in _objects(task.get("annotations")) if choices(a) and not a.get("was_cancelled")]
    annotations.sort(key=lambda annotation: bool(annotation.get("ground_truth")))
    latest = (annotations or _objects(task.get("predictions")) or [{}])[-1]
    data, labels = _object(task.get("data")), choices(latest)
    row = {"id": task["id"]} if "id" in task else {}
    row |= {f"input_{key}" if key in ("label", "label_source", "answer") else key: data[key] for key in data}
    return row | _verdict(labels, _source(labels, _object(task.get("meta")), bool(annotations)))


def _is_prodigy(rows: Sequence[Values]) -> bool:
    if any("_task_hash" in row or "_input_hash" in row for row in rows):
        return True
    if any("label_source" in row for row in rows):  # ours, where `answer` is one of the user's columns
        return False
    return any("label_source" in _object(row.get("meta")) for row in rows) or (
        any("answer" in row and ("label" in row or "accept" in row) for row in rows)
        and all("text" in row and row.get("answer", "accept") in _ANSWERS for row in rows)
    )


def _prodigy(task: Values) -> Values:
    answer, meta = task.get("answer"), _object(task.get("meta"))
    labels = _list(task["accept"] if "accept" in task else task.get("label"))
    shown = {str(option.get("id")): option.get("text") for option in _objects(task.get("options"))}
    labels = [shown.get(str(label)) or label if isinstance(label, int) else label for label in labels]
    row = {key: task[key] for key in task if key not in ("answer", "accept", "options", "_task_hash", "_input_hash")}
    if "label_source" in meta:
        del row["meta"]
    row |= _verdict(labels, _source(labels, meta, by_person=answer in ("accept", "reject")))
    return row | ({"answer": "reject"} if answer == "reject" else {})


def _is_doccano(rows: Sequence[Values]) -> bool:
    return all(
        isinstance(row.get("text", row.get("data")), str)
        and isinstance(row.get("label"), list)
        and all(isinstance(label, str) for label in row["label"])
        for row in rows
    )


def _doccano(row: Values) -> Values:
    labels = _list(row.get("label"))
    edited = [row.pop("exported_label")] != labels if "exported_label" in row else False
    return row | _verdict(labels, "human" if edited else row.get("label_source", "human"))


def _is_spacy(rows: Sequence[Values]) -> bool:
    return all(isinstance(row.get("cats"), dict) and "label" not in row for row in rows)


def _spacy(row: Values) -> Values:
    """Only our own files say who gave the label. In another's, it is a column like any other."""
    cats = _object(row.pop("cats", None) if "label_source" in row else row.get("cats"))
    labels = [name for name, score in cats.items() if score == 1]
    return row | {"label": labels[0] if len(labels) == 1 else None}
