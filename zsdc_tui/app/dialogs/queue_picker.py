"""Chooses what Review asks about."""

from collections.abc import Callable

from zsdc_tui.app.dialogs.picker import Choice, Picker
from zsdc_tui.app.drawing import counted
from zsdc_tui.app.feed import Queue
from zsdc_tui.app.session import Session


class QueuePicker(Picker[Queue]):
    def __init__(self, session: Session, current: Queue, then: Callable[[Queue], object]) -> None:
        status = session.status
        suspects, skipped, audit = (status.suspects, status.skipped, status.audit_waiting) if status else (0, 0, 0)
        choices = [
            Choice(Queue(), "informative", "the documents that teach most", "bold"),
            Choice(Queue("audit"), "audit", f"{audit:,} waiting: " * bool(audit) + "label blind, to measure", "bold"),
            Choice(Queue("suspects"), "suspects", f"{counted(suspects, 'decision')} that the model doubts", "bold"),
            Choice(Queue("skipped"), "skipped", f"{skipped:,} that you put off", "bold"),
            *(
                Choice(
                    Queue(label=found.name), found.name, counted(found.documents, "document"), session.hue(found.name)
                )
                for found in (status.classes if status else ())
            ),
        ]
        super().__init__("Queue", choices, then, at=current)
