"""What the app remembers between runs: recent projects and the theme."""

from contextlib import suppress
from pathlib import Path

import msgspec

from zsdc_tui.sdk import ZsdcError
from zsdc_tui.workflow.samples import state_folder

MOST_RECENT = 12


class Preferences(msgspec.Struct):
    """A convenience, so a file that cannot be read or written stops nothing."""

    recent: list[str] = []
    dark: bool = True

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode(_file().read_bytes(), type=cls)
        except (OSError, ZsdcError, msgspec.MsgspecError):
            return cls()

    def save(self) -> None:
        with suppress(OSError, ZsdcError, UnicodeError):
            _file().write_bytes(msgspec.json.encode(self))

    def opened(self, project: Path) -> None:
        self.recent = list(dict.fromkeys([str(project.resolve()), *self.recent]))[:MOST_RECENT]
        self.save()


def is_sample(project: Path | None) -> bool:
    with suppress(ZsdcError):
        return project is not None and project.parent == state_folder()
    return False


def _file() -> Path:
    return state_folder() / "app.json"
