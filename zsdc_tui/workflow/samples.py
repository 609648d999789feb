"""The bundled sample corpora, and the folder where zsdc keeps what belongs to no project."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from zsdc_tui.sdk import InputError, StorageError
from zsdc_tui.workflow.classes import Classes, read_classes
from zsdc_tui.workflow.importing import import_files
from zsdc_tui.workflow.reading import ReadOptions
from zsdc_tui.workflow.workspace import Workspace

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Sample:
    name: str
    summary: str
    file: str

    @property
    def path(self) -> Path:
        # A wheel carries the data inside the package, and a checkout beside it.
        root = _PACKAGE if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent
        return root / "sample_data" / self.name / self.file


SAMPLES = (
    Sample("support", "500 English support messages in 7 classes", "messages.csv"),
    Sample("news_ja", "300 Japanese news items in 6 classes", "news.csv"),
)


def find_sample(name: str) -> Sample:
    for sample in SAMPLES:
        if sample.name == name:
            return sample
    raise InputError(f"There is no sample {name!r}.", f"Choose from: {', '.join(s.name for s in SAMPLES)}.")


def state_folder() -> Path:
    """Holds the demo's projects and the list of recent ones. ZSDC_STATE moves it."""
    folder = Path(os.environ.get("ZSDC_STATE") or user_state_path("zsdc"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot create {folder}: {error.strerror}.", "Point ZSDC_STATE elsewhere.") from error
    return folder


def fill(workspace: Workspace, sample: Sample) -> None:
    """Gives an empty project the sample's documents and classes. The column `gold` is only carried along."""
    with workspace.change() as ledger:
        if not ledger.catalog.files:
            import_files(workspace, [sample.path], ReadOptions(text=("text",)))
            Classes(workspace).replace(read_classes(sample.path.with_name("classes.txt")))
