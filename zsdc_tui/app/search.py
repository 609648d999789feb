"""What the Data tab lists."""

from dataclasses import dataclass, field
from typing import cast

import numpy as np

from zsdc_tui import InputError, Project
from zsdc_tui.sdk import Ints
from zsdc_tui.workflow.browse import Order
from zsdc_tui.workflow.labels import LabelSource

SIMILAR = 50
SOURCES = {
    "": "",
    "decided": "a person labelled or rejected it",
    "undecided": "nobody has answered it",
    "human": "a person labelled it, or its label was imported",
    "bulk": "labelled among many, unread",
    "selected": "a proposal sure enough to train on",
    "model": "a best guess, not selected",
}


@dataclass(frozen=True)
class Search:
    query: str = ""
    label: str = ""
    source: str = ""
    confidence: tuple[float, float] | None = None
    column: str = ""
    value: str = ""
    order: str = "file"
    like: int | None = None  # a document's key, to list those nearest in meaning
    among: Ints | None = field(default=None, compare=False)  # such as a group's members
    among_name: str = ""

    def run(self, project: Project) -> Ints:
        by_decision = {"decided": True, "undecided": False}.get(self.source)
        keys = project.documents.find(
            self.query,
            label=self.label or None,
            label_source=cast(LabelSource, self.source) if self.source and by_decision is None else None,
            confidence=self.confidence,
            where={self.column: self.value} if self.column else None,
            decided=by_decision,
            order=cast(Order, self.order),
        )
        if self.like is not None:
            nearest = project.documents.similar(self.like, SIMILAR)
            return nearest[np.isin(nearest, keys)]
        return keys if self.among is None else keys[np.isin(keys, self.among)]

    def describe(self) -> str:
        """The filters, without the query."""
        parts = [
            self.among_name,
            f"like #{self.like}" if self.like else "",
            self.label,
            self.source,
            f"confidence {range_text(self.confidence)}%" if self.confidence else "",
            f"{self.column} = {self.value}" if self.column else "",
            f"{self.order.replace('-', ' ')} first" if self.order != "file" else "",
        ]
        return " · ".join(filter(None, parts))


def range_text(confidence: tuple[float, float] | None) -> str:
    return "-".join(f"{100 * end:g}" for end in confidence or ())


def parse_range(text: str) -> tuple[float, float] | None:
    if not text:
        return None
    try:
        low, high = (float(end.strip(" %")) / 100 for end in text.split("-"))
        if 0 <= low <= high <= 1:
            return low, high
    except ValueError:
        pass
    raise InputError(f"{text!r} is not a range of percentages.", "Give one such as 0-60.")
