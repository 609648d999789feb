"""The formats of spaCy, Prodigy, doccano and Label Studio. Each says who gave a label, so that it can come back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

from zsdc_plugins.exporters.jsons import write_array, write_lines
from zsdc_tui.sdk import Context, Dataset, InputError, Values

_VERDICT = ("label", "confidence", "label_source")
_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _split(dataset: Dataset, *reserved: str) -> Iterator[tuple[Values, Values]]:
    """Each row as its text with its own columns, and its verdict. Columns that the tool would misread are renamed."""
    joined = dataset.text_columns != ("text",)
    for row in dataset.rows():
        own: Values = {"text": dataset.text(row)}
        for name, value in row.items():
            if name in reserved or (name == "text" and joined):
                while name in row or name in own:
                    name = f"input_{name}"
            if name not in _VERDICT:
                own.setdefault(name, value)
        yield own, {name: row.get(name) for name in _VERDICT}


def _by_person(verdict: Values) -> bool:
    return verdict["label"] is not None and verdict["label_source"] in ("human", "bulk")


@dataclass
class Spacy:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        def example(own: Values, verdict: Values) -> Values:
            label = verdict.pop("label")
            # Zeros would say "none of these", where a missing class says "unknown".
            cats = {} if label is None else dict.fromkeys(dataset.classes, 0.0) | {label: 1.0}
            return own | {"cats": cats} | verdict

        write_lines((example(*parts) for parts in _split(dataset, "cats")), path)
        return []


@dataclass
class Prodigy:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        def task(own: Values, verdict: Values) -> Values:
            label = {} if verdict["label"] is None else {"label": verdict["label"]}
            return own | label | ({"answer": "accept"} if _by_person(verdict) else {}) | {"meta": verdict}

        write_lines((task(*parts) for parts in _split(dataset, "answer", "accept", "options", "meta")), path)
        return []


@dataclass
class Doccano:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        def example(own: Values, verdict: Values) -> Values:
            label = verdict["label"]
            # doccano hands other keys back untouched, so this one shows whether somebody changed the label.
            return own | verdict | {"label": [] if label is None else [label], "exported_label": label}

        write_lines((example(*parts) for parts in _split(dataset, "exported_label")), path)
        return []


@dataclass
class LabelStudio:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        for name in filter(_NOT_XML.search, dataset.classes):
            raise InputError(f"Label Studio's XML cannot hold the class name {name!r}.", "Rename the class.")
        write_array((_task(*parts) for parts in _split(dataset)), path)
        choices = "".join(f"    <Choice value={quoteattr(name)}/>\n" for name in dataset.classes)
        setup = (
            '<View>\n  <Text name="text" value="$text"/>\n'
            f'  <Choices name="label" toName="text" choice="single">\n{choices}  </Choices>\n</View>\n'
        )
        xml = path.with_name(f"{path.name}.xml" if path.suffix.lower() == ".xml" else f"{path.stem}.xml")
        xml.write_bytes(setup.encode())
        return [f"Paste {xml.name} into the project's Labeling Interface in Label Studio."]


def _task(own: Values, verdict: Values) -> Values:
    task: Values = {"data": own, "annotations": [], "predictions": [], "meta": verdict}
    result = [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [verdict["label"]]}}]
    if _by_person(verdict):
        task["annotations"].append({"result": result})
    elif verdict["label"] is not None:
        score = {} if verdict["confidence"] is None else {"score": verdict["confidence"]}
        task["predictions"].append({"model_version": "zsdc", **score, "result": result})
    return task
