"""The Python API. The CLI and the app do everything through it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, Self

from zsdc_tui.sdk import OptionValue, Values
from zsdc_tui.store.database import Database
from zsdc_tui.workflow import configuring, exporting, importing, samples, status, training
from zsdc_tui.workflow.audit import Audit
from zsdc_tui.workflow.browse import Browser
from zsdc_tui.workflow.classes import Classes
from zsdc_tui.workflow.discover import Groups
from zsdc_tui.workflow.file_jobs import FileJobs
from zsdc_tui.workflow.model import Model
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.quality import Quality
from zsdc_tui.workflow.reading import ReadOptions
from zsdc_tui.workflow.review import Review
from zsdc_tui.workflow.toolkit import Toolkit
from zsdc_tui.workflow.workspace import Workspace

Extent = Literal["first-look", "sample", "all"]
_REACH = {"first-look": Reach.FIRST_LOOK, "sample": Reach.SAMPLE, "all": Reach.ALL}


class Project:
    """Documents, classes, decisions and settings. Threads may share one, and processes may share its file."""

    def __init__(self, database: Database, auto_select: bool = True) -> None:
        self._workspace = Workspace(database)
        self._toolkit = Toolkit(self._workspace)
        self._proposer = Proposer(self._toolkit, auto_select)
        self.path = database.path
        self.documents = Browser(self._proposer)
        self.classes = Classes(self._workspace)
        self.review = Review(self._proposer)
        self.audit = Audit(self._proposer)
        self.quality = Quality(self._proposer)
        self.groups = Groups(self._proposer)
        self.files = FileJobs(self._proposer)

    @classmethod
    def open(cls, path: Path | str, *, create: bool = False, auto_select: bool = True) -> Self:
        """Opens a project file, making it first if `create` and there is none.

        Whatever reads proposals first brings them up to date. Without `auto_select` it uses the latest at once,
        less what decisions since have ruled out, and calling `select` is up to you.
        """
        file = Path(path)
        return cls(Database.create(file) if create and not file.exists() else Database.open(file), auto_select)

    @classmethod
    def temporary(cls, *, auto_select: bool = True) -> Self:
        """A project that leaves nothing on disk."""
        return cls(Database.scratch(), auto_select)

    @classmethod
    def sample(cls, name: str = "support", *, auto_select: bool = True) -> Self:
        """The demo's project on bundled data, "support" or "news_ja". It keeps its decisions between runs."""
        sample = samples.find_sample(name)
        project = cls.open(samples.state_folder() / f"{name}.zsdc", create=True, auto_select=auto_select)
        samples.fill(project._workspace, sample)
        return project

    def close(self) -> None:
        """A `with` block does this too. Nothing waits to be saved."""
        self._workspace.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_files(
        self,
        *paths: Path | str,
        sources: Sequence[Path | str] = (),
        reading: ReadOptions | None = None,
        label: str | None = None,
    ) -> list[importing.ImportReport]:
        """Adds the rows of all the files, or of none. Labels in the column `label` count as decisions.

        `sources` are outside text: when a project has any, pseudo-labels are selected from it alone.
        """
        return importing.import_files(self._workspace, paths, reading, sources=sources, label=label, find_labels=True)

    def import_rows(
        self, rows: Iterable[str | Values], *, text: str = "text", label: str | None = None
    ) -> importing.ImportReport:
        """Adds strings, or dictionaries that have their text under `text`."""
        return importing.import_rows(self._workspace, rows, text, label)

    @property
    def configuration(self) -> configuring.Configuration:
        """The plugins, options, seed and language in effect."""
        return configuring.configuration(self._toolkit)

    def configure(
        self,
        options: Mapping[str, OptionValue] | None = None,
        *,
        seed: int | None = None,
        language: str | None = None,
        **plugins: str | None,
    ) -> None:
        """Remembers plugins by kind and options by name: `configure({"margin.cap": 500}, selector="margin")`."""
        workspace = self._workspace
        workspace.remember(**configuring.checked_changes(workspace.settings(), plugins, options, seed, language))

    def trying(
        self,
        options: Mapping[str, OptionValue] | None = None,
        *,
        seed: int | None = None,
        language: str | None = None,
        remember: bool = True,
        **plugins: str | None,
    ) -> AbstractContextManager[None]:
        """Like `configure`, for a `with` block. The settings are remembered, if at all, only when it succeeds."""
        changes = configuring.checked_changes(self._workspace.settings(), plugins, options, seed, language)
        return self._workspace.trying(changes, remember)

    def select(self, extent: Extent = "all") -> None:
        """Brings proposals up to date: for a few hundred documents, for all that review needs, or for all."""
        self._proposer.update(_REACH[extent])

    def is_current(self, extent: Extent = "all") -> bool:
        """Whether `select(extent)` has nothing to do."""
        return self._proposer.reached() >= _REACH[extent]

    def status(self) -> status.Status:
        """Counts, each class's health, the progress curve, and notes on what to do."""
        return status.status(self._proposer)

    def export(
        self,
        path: Path | str,
        rows: exporting.Rows = "training",
        *,
        format: str | None = None,
        split: float | None = None,
        cap: int | None = None,
        balance: bool = False,
    ) -> exporting.ExportReport:
        """Writes the training set, the "reviewed" documents or "all", whole or not at all.

        `split` is the test side's share; answered audit documents are the test side if there are any.
        `cap` and `balance` limit each class's training rows, keeping people's first and then the surest.
        """
        return exporting.export(self._proposer, path, exporting.Selection(rows, split, cap, balance), format)

    def preview_export(
        self,
        rows: exporting.Rows = "training",
        *,
        split: float | None = None,
        cap: int | None = None,
        balance: bool = False,
    ) -> exporting.ExportReport:
        """The counts and first rows that `export` would write."""
        return exporting.preview(self._proposer, exporting.Selection(rows, split, cap, balance), 20)

    def train(self, folder: Path | str | None = None) -> Model:
        """Fits the classifier to the training set, and saves it if given a folder."""
        return training.train(self._proposer, None if folder is None else Path(folder))
