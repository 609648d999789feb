"""The first rows of a file, coming in or going out."""

from collections.abc import Collection, Sequence

from textual.content import Content

from zsdc_tui.app.drawing import MUTED, cell, line, widest
from zsdc_tui.sdk import Values
from zsdc_tui.workflow.cells import cell_text

NARROWEST = 8


def table_lines(rows: Sequence[Values], columns: Sequence[str], main: Collection[str], width: int) -> list[Content]:
    """The `main` columns always show, and get the room that is left. Others are dropped from the right."""
    cells = {name: [cell_text(row.get(name))[:width] for row in rows] for name in columns}
    wanted = {name: widest([name, *cells[name]], width) for name in columns}
    widths = {name: min(wanted[name], max(width // 3 // len(main), NARROWEST)) for name in columns if name in main}
    for name in columns:
        size = min(wanted[name], 16)
        if name not in widths and sum(widths.values()) + 2 * len(widths) + size <= width:
            widths[name] = size
    shown = [name for name in columns if name in widths]
    for name in sorted(shown, key=lambda name: (name not in main, wanted[name])):
        widths[name] = min(wanted[name], widths[name] + max(width + 2 - sum(widths.values()) - 2 * len(widths), 0))
    head = [cell(name, widths[name], "bold $accent" if name in main else f"bold {MUTED}") for name in shown]
    body = [
        [cell(cells[name][row], widths[name], "" if name in main else MUTED) for name in shown]
        for row in range(len(rows))
    ]
    return [line("  ").join(parts) for parts in (head, *body)]
