"""Undo and redo. Both only add to the log, so they outlast a restart and lose nothing."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from zsdc_tui.sdk import InputError
from zsdc_tui.store.log import Action, Batch, History
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.workspace import Workspace


@dataclass(frozen=True)
class Step:
    """What was undone or redone."""

    summary: str
    keys: tuple[int, ...]  # the documents that it touched


def undo(workspace: Workspace, actions: Collection[Action]) -> Step | None:
    with workspace.change() as ledger:
        history = ledger.history
        for batch in reversed(history.batches):
            if batch.action in actions and history.live[batch.id]:
                return _reverse(workspace, "undo", batch, batch)
    return None


def redo(workspace: Workspace, actions: Collection[Action]) -> Step | None:
    """Brings back what was last undone, unless something else of the kind has been done since."""
    with workspace.change() as ledger:
        history = ledger.history
        for batch in reversed(history.batches):
            if batch.action in actions:
                break
            if batch.action == "undo" and batch.undoes and history.live[batch.id]:
                undone = history.batches[batch.undoes - 1]
                if undone.action in actions:
                    return _reverse(workspace, "redo", batch, undone)
    return None


def _reverse(workspace: Workspace, action: Action, batch: Batch, subject: Batch) -> Step:
    before = workspace.ledger()
    workspace.log.append(action, subject.summary, undoes=batch.id)
    ledger = workspace.ledger()
    if subject.action == "import" and (names := _orphaned(before, ledger)):
        cause = f"Cannot {action} '{subject.summary}': it added {names[0]!r}, which later decisions use."
        raise InputError(cause, "Undo those first, or remove the classes that you do not want.")
    if len(ledger.positions) < len(ledger.names):
        raise InputError(f"Cannot {action} '{subject.summary}': two classes would have one name.", "Rename one first.")
    return Step(subject.summary, _documents(ledger.history, subject))


def _orphaned(before: Ledger, after: Ledger) -> list[str]:
    """The classes that have gone while decisions about them still stand."""
    decisions = after.history.decisions
    used = np.unique(decisions[after.history.live[decisions[:, 0]], 2])
    return [before.names[p] for p in before.position_of_id[used[after.position_of_id[used] < 0]] if p >= 0]


def _documents(history: History, batch: Batch) -> tuple[int, ...]:
    keys = np.concatenate([entries[entries[:, 0] == batch.id, 1] for entries in (history.decisions, history.marks)])
    return tuple(dict.fromkeys(keys.tolist()))
