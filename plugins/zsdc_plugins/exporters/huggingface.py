"""A folder that `datasets.load_dataset` reads, with a data card."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from zsdc_plugins.exporters.columns import Kind, batches, column, column_kinds
from zsdc_plugins.exporters.jsons import write_lines
from zsdc_tui.sdk import Context, Dataset, Values

_SOURCES = {
    "human": "a person decided this document, or its label was imported",
    "bulk": "a person labelled it among many, unread",
    "selected": "a model's label, sure enough to train on",
    "model": "a model's best guess",
}
Tally = Counter[tuple[str, object, object]]  # rows by split, label and source


@dataclass
class HuggingFace:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        both = {"train": dataset, "test": dataset.test}
        splits = {name: split for name, split in both.items() if split and split.count}  # an empty one cannot be loaded
        kinds = column_kinds(*splits.values() or [dataset])
        tally: Tally = Counter()

        def typed(name: str) -> Iterator[Values]:
            for batch in batches(splits[name].rows()):
                if dataset.classes:
                    tally.update((name, row.get("label"), row.get("label_source")) for row in batch)
                columns = (column(batch, key, kind) for key, kind in kinds.items())
                yield from (dict(zip(kinds, row, strict=True)) for row in zip(*columns, strict=True))

        path.mkdir()
        for name in splits:
            write_lines(typed(name), path / f"{name}.jsonl")
        about = {
            "language": [self.context.language],
            "task_categories": ["text-classification"],
            "configs": [{"config_name": "default", "data_files": [{"split": s, "path": f"{s}.jsonl"} for s in splits]}],
            "dataset_info": {"features": [_feature(name, kind, dataset.classes) for name, kind in kinds.items()]},
        }
        front = yaml.dump(about, Dumper=_Quoting, allow_unicode=True, sort_keys=False, width=1 << 30)
        card = ["---", f"{front}---", "", *_card(dataset, splits, tally), ""]
        (path / "README.md").write_bytes("\n".join(card).encode())
        return []


class _Quoting(yaml.SafeDumper):
    """Keeps each string on one line, where no `---` in it can end the YAML."""

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        return '"' if style else ""


def _feature(name: str, kind: Kind, classes: Sequence[str]) -> Values:
    if name == "label" and classes:
        return {"name": name, "dtype": {"class_label": {"names": {str(n): c for n, c in enumerate(classes)}}}}
    return {"name": name, "sequence": "string"} if kind == "strings" else {"name": name, "dtype": kind}


def _card(dataset: Dataset, splits: dict[str, Dataset], tally: Tally) -> Iterator[str]:
    yield from ("# Text classification data", "", "Made with zsdc.", "")
    yield from (f"- {name}: {split.count:,} rows" for name, split in splits.items())
    yield from (f"- {_literal(sentence)}" for sentence in dataset.about)
    sources = [source for source in _SOURCES if any(key[2] == source for key in tally)]
    if not sources:
        return
    for split in splits:
        yield from (
            "",
            f"## Labels in {split}",
            "",
            f"| class | {' | '.join(sources)} |",
            "|---|" + "--:|" * len(sources),
        )
        for name in dataset.classes:
            yield f"| {_literal(name)} | {' | '.join(f'{tally[split, name, source]:,}' for source in sources)} |"
    yield from ("", "The column `label_source` says where each label came from:", "")
    yield from (f"- `{source}`: {_SOURCES[source]}." for source in sources)


def _literal(text: str) -> str:
    """The text as Markdown that shows it unchanged."""
    return re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", " ".join(text.split()))
