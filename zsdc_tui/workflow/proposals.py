"""The machine's current opinion of every document, and how it is kept beside the project."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from zsdc_tui.sdk import Arrays, Bools, Floats, Ints, Ranking
from zsdc_tui.version import __version__


@dataclass(frozen=True)
class Proposals:
    """Arrays are indexed by key unless they say otherwise. Classes go by position in `class_ids`."""

    documents: str  # the stamp of the catalog that they are for
    stamp: str  # of all that they were learned from
    reach: int  # how much of the corpus is up to date with that stamp: a `Reach`
    class_ids: Ints
    ranking: Ranking
    selected: Bools
    working: Ints  # the keys that were learned from
    recruits: Ints  # those of them that were sought out for rare classes
    recruited_for: str  # the stamp of the documents and classes that they were sought for
    doubts: Floats  # for each of `working`, how much likelier the model finds another class than the person's
    name_cosines: Floats  # classes × classes
    curve: Floats  # rows of (answers, share of labels changed since the row before, mean confidence)
    labels_then: Ints  # the class ids of the working set at the curve's last row

    def pack(self) -> Arrays:
        parts = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "ranking"}
        parts |= {f"ranking_{field.name}": getattr(self.ranking, field.name) for field in fields(Ranking)}
        return {name: np.asarray(part) for name, part in {**parts, "version": __version__}.items()}

    @classmethod
    def unpack(cls, arrays: Arrays) -> "Proposals | None":
        """None if another version of zsdc wrote them."""
        parts: dict[str, Any] = {name: array if array.ndim else array.item() for name, array in arrays.items()}
        if parts.pop("version", None) != __version__:
            return None
        ranking = Ranking(**{field.name: parts.pop(f"ranking_{field.name}") for field in fields(Ranking)})
        return cls(ranking=ranking, **parts)
