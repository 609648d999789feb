"""What the screens of an open project have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import BindingType

from zsdc_tui.app.background import Result
from zsdc_tui.app.dialogs.job import Job
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import View, key
from zsdc_tui.app.widgets.bars import TABS, KeyBar, TabBar
from zsdc_tui.app.widgets.reader import Reader
from zsdc_tui.workflow.undoing import Step

if TYPE_CHECKING:
    from zsdc_tui.app.application import ZsdcApp

HELP = key("question_mark", "app.help", "help", "This help")
UNDO_KEYS = [
    key("u,ctrl+z", "undo", "undo", "Undo, also after a restart", "u"),
    key("U,ctrl+y", "redo", tooltip="Redo", display="U"),
]
LEAF_KEYS = [key("right", "leaf(1)", tooltip="Scroll a long document", display="←→"), key("left", "leaf(-1)")]


class Page(View):
    """A whole screen, as against a dialog."""

    @property
    def shell(self) -> "ZsdcApp":
        return cast("ZsdcApp", self.app)


class Tab(Page):
    TAB: ClassVar[str] = ""
    NEEDS_ALL: ClassVar[bool] = True  # proposals for the whole of a large corpus, without waiting for an idle moment
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right_square_bracket", "turn(1)", "tabs", "Previous and next tab", "[ ]"),
        key("left_square_bracket", "turn(-1)"),
        key("D,f1", "app.go('data')", tooltip="Data: import, search and browse", display="D"),
        key("C,f2", "app.go('classes')", tooltip="Classes: add, describe, merge", display="C"),
        key("G,f3", "app.go('discover')", tooltip="Discover: find groups and name them", display="G"),
        key("R,f4", "app.go('review')", tooltip="Review: answer proposals", display="R"),
        key("Q,f5", "app.go('quality')", tooltip="Quality: audit, threshold, train", display="Q"),
        key("E,f6", "app.go('export')", tooltip="Export: write the training set", display="E"),
        key("S,f7", "app.go('settings')", tooltip="Settings: plugins and their options", display="S"),
        key("ctrl+o", "app.home", tooltip="Open another project"),
        HELP,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.project = session, session.project

    def compose(self) -> ComposeResult:
        yield TabBar(self.session, self.TAB)
        yield from self.body()
        yield KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Called while the screen is in view, whenever the project may have changed."""

    def arrive(self) -> None:
        """Called when the user comes from another tab."""

    def follow(self) -> None:
        self.query_one(TabBar).refresh()
        self.perform(self.reload)

    def on_screen_resume(self) -> None:
        self.follow()

    def job(self, heading: str, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        self.open(Job(heading, work, then, self.session.learner))

    def caught_up(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """For a job whose result must reflect every decision."""

        def after_selecting() -> Result:
            if len(self.project.classes) > 1 and len(self.project.documents):
                self.project.select("all")
            return work()

        return after_selecting

    def took_step(self, step: Step | None, verb: str) -> None:
        self.say(f"{verb.title()}ne: {step.summary}" if step else f"Nothing to {verb}.", 2)
        self.session.changed()

    def action_undo(self) -> None:
        self.took_step(self.project.review.undo(), "undo")

    def action_redo(self) -> None:
        self.took_step(self.project.review.redo(), "redo")

    def action_leaf(self, step: int) -> None:
        self.query_one(Reader).turn_page(step)

    def action_turn(self, step: int) -> None:
        self.shell.action_go(TABS[(TABS.index(self.TAB) + step) % len(TABS)] if self.TAB in TABS else TABS[0])
