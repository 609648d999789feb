"""The panes beside the document under review: classes, progress and the latest decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textual.content import Content

from zsdc_tui import Project, Status
from zsdc_tui.app.drawing import (
    BAD,
    GOOD,
    KEY,
    MUTED,
    WARN,
    cell,
    clickable,
    columns,
    folded,
    hint,
    line,
    sized_row,
    spread,
)
from zsdc_tui.app.session import Session

DIGITS = 9


@dataclass(frozen=True)
class Decided:
    key: int
    label: str | None
    rejected: bool
    text: str


def latest_decisions(project: Project, count: int) -> list[Decided]:
    return [
        Decided(past.key, past.label, past.rejected, project.documents.text(past.key))
        for past in project.review.history(count)
    ]


def class_lines(session: Session, order: Sequence[str], width: int, height: int) -> list[Content]:
    """`order` says which to show first if there are too many to number."""
    if not session.names:
        return [hint("None yet. `C` adds some.")]
    sizes = {name: session.by_class[name].documents if name in session.by_class else 0 for name in session.names}
    numbered = len(sizes) <= DIGITS
    names = list(sizes) if numbered else [name for name in dict.fromkeys([*order, *sizes]) if name in sizes]
    shown = names if len(names) <= height else names[: height - 1]
    largest, lines = max(sizes.values()), []
    for number, name in enumerate(shown, 1):
        row = sized_row(name, session.name_width, sizes[name], largest, width - 2 * numbered, session.hue(name))
        lines.append(clickable(line((f"{number} " * numbered, KEY), row), f"screen.give({session.positions[name]})"))
    return lines + [hint(f"{len(names) - len(shown)} more; `l` finds any")] * (len(shown) < len(names))


def progress_lines(status: Status | None, width: int) -> list[Content]:
    if status is None:
        return [hint("Counting…")]

    def figure(name: str, value: str, style: str = "") -> Content:
        return spread(line((name, MUTED)), line((value, style)), width)

    changes = [point.changed for point in status.curve if point.changed is not None][-max(width - 15, 1) :]
    trend = columns([change or 1e-9 for change in changes], 1, max([*changes, 0.02]))[0]
    lines = [
        figure("reviewed", f"{status.reviewed:,}", "bold"),
        figure("selected", f"{status.selected:,}"),
        figure("labels changed", trend or "–", "$accent"),
    ]
    if status.settled:
        lines.append(hint("Settled: `q` to audit", GOOD))
    waiting = {"to audit": status.audit_waiting, "suspects": status.suspects, "skipped": status.skipped}
    lines += [figure(name, f"{count:,}", WARN) for name, count in waiting.items() if count]
    return lines + [figure("rejected", f"{status.rejected:,}")] * bool(status.rejected)


def decision_lines(
    session: Session, decisions: Sequence[Decided], proposed: Mapping[int, str], width: int
) -> list[Content]:
    """`proposed` holds, by key, what the machine offered when the user answered."""
    if not decisions:
        return folded(hint("Your answers appear here. `u` takes one back, and `h` lists them all."), width)
    lines, names = [], min(session.name_width + 4, max(width // 3, 12))
    for past in decisions:
        label, changed = past.label or "no class", proposed.get(past.key, past.label) != past.label
        mark = ("✗ ", BAD) if past.rejected else ("✎ ", WARN) if changed else ("✓ ", GOOD)
        verdict = cell(f"not {label}", names, MUTED) if past.rejected else cell(label, names, session.hue(label))
        row = line(mark, verdict, " ", cell(past.text, width - names - 3, MUTED))
        lines.append(clickable(row, f"screen.revisit({past.key})"))
    return lines
