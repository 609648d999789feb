"""The terminal app."""

import gc
import os
import sys
from multiprocessing import resource_tracker
from pathlib import Path

from zsdc_tui.project import Project


def run(project: Project | None, file: Path | None) -> None:
    """Runs the app on a project, on a data file, or at its start screen."""
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # or some terminals lose text from an IME
    if os.name == "posix":
        resource_tracker.ensure_running()  # once Textual holds stderr, a download's lock could not start it
    favour_keys()

    from zsdc_tui.app.application import ZsdcApp
    from zsdc_tui.app.background import all_stopped

    app = ZsdcApp(project, file)
    app.run()
    if not all_stopped(within=1.0):
        os._exit(app.return_code or 0)  # every write is whole or absent, so nobody need wait for a model
    if app.return_code:
        sys.exit(app.return_code)


def favour_keys() -> None:
    """Keeps a learning thread, and the collection of its garbage, from holding up the interpreter."""
    sys.setswitchinterval(0.0002)
    gc.set_threshold(100_000, 50, 100)
