"""Lines for fastText's supervised training."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from zsdc_plugins.exporters.columns import batches
from zsdc_tui.sdk import Context, Dataset, InputError

_JAPANESE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f]")
_BREAKS = re.compile(r"[\n\r\t\v\f\0]")
_RESERVED = re.compile(r"(?<![^ ])(__label__|</s>(?![^ ]))")  # the second ends an example
_UNSAFE_IN_NAME = re.compile(r"[\s\0]|%(?=[0-9A-Fa-f]{2})")


@dataclass
class FastText:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        written = 0
        with path.open("w", encoding="utf-8", newline="") as file:
            for batch in batches(row for row in dataset.rows() if row.get("label") is not None):
                texts = self._spaced([dataset.text(row) for row in batch])
                file.writelines(f"{_label(row['label'])} {_plain(t)}\n" for row, t in zip(batch, texts, strict=True))
                written += len(batch)
        if dataset.count and not written:
            raise InputError("fastText lines need labels, and no row has one.", "Write JSON Lines or CSV instead.")
        notes = ["fastText lines do not say which labels are a person's and which a model's."]
        if written < dataset.count:
            notes.append(f"Rows left out for having no label: {dataset.count - written:,}.")
        if any(_UNSAFE_IN_NAME.search(name) for name in dataset.classes):
            notes.append("A space in a class name is written as %20.")
        return notes

    def _spaced(self, texts: list[str]) -> list[str]:
        """fastText splits at spaces alone, and Japanese has none."""
        places = [place for place, text in enumerate(texts) if _JAPANESE.search(text)]
        if places and self.context.tokenizer:
            for place, (words, _) in zip(
                places, self.context.tokenizer.tokenize([texts[p] for p in places]), strict=True
            ):
                texts[place] = " ".join(words) or texts[place]
        return texts


def _label(name: object) -> str:
    return "__label__" + _UNSAFE_IN_NAME.sub(lambda found: quote(found[0]), str(name))


def _plain(text: str) -> str:
    return _RESERVED.sub(lambda found: f"\\{found[0]}", _BREAKS.sub(" ", text))
