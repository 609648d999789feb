"""Keeps a spreadsheet from running a cell, in a way that can be undone."""

import re

FIRST_CHARACTERS = frozenset("=+-@\t\r'")
MAYBE_GUARDED = re.compile(r"'[=+\-@\t\r]")
# A text that already starts with quotes gets one more, so that taking one off is always right.
_RUNNABLE = re.compile(r"'*(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@\t\r]", re.ASCII)


def guard(cell: str) -> str:
    return f"'{cell}" if _RUNNABLE.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RUNNABLE.match(cell) else cell
