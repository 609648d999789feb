"""A person's answers, and files of them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from zsdc_tui.sdk import InputError, OptionValue
from zsdc_tui.workflow.cells import cell_text, find_column
from zsdc_tui.workflow.reading import ReadOptions, open_table


class Answer(NamedTuple):
    """The document `key` is of the class `label` or, with `reject`, is not."""

    key: int
    label: str | None
    reject: bool = False
    origin: str = ""  # where it was read, for messages


def read_answers(path: Path | str, settings: Mapping[str, OptionValue]) -> list[Answer]:
    """A row whose label is blank, or whose answer is "ignore", is no answer. The answer "none" says no class fits."""
    answers = []
    with open_table(path, ReadOptions(), settings, need_text=False) as incoming:
        key_column = find_column("key", incoming.columns, incoming.name)
        only_verdicts = "answer" in incoming.columns and "label" not in incoming.columns
        label_column = "label" if only_verdicts else find_column("label", incoming.columns, incoming.name)
        for line, values in incoming.rows:
            origin, key = f"{incoming.name}, line {line}", cell_text(values.get(key_column)).strip()
            label, verdict = (
                cell_text(values.get(label_column)).strip(),
                cell_text(values.get("answer")).strip().lower(),
            )
            if not key.isdecimal():
                raise InputError(f"{origin}: {key!r} is not a document's key.", "`zsdc queue` gives the keys.")
            if verdict not in ("", "accept", "reject", "ignore", "none"):
                raise InputError(f"{origin}: the answer {verdict!r} is unknown.", "Use accept, reject, ignore or none.")
            if verdict == "none":
                answers.append(Answer(int(key), None, False, origin))
            elif verdict != "ignore" and (label or verdict):
                answers.append(Answer(int(key), label or None, verdict == "reject", origin))
    return answers
