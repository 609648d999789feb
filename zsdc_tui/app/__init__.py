"""The Textual app."""

from pathlib import Path

from zsdc_tui.project import Project


def run(project: Project | None, file: Path | None) -> None:
    raise NotImplementedError
