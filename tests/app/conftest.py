"""Drives the real app by its keys, and reads what is on its screen."""

import asyncio
import csv
from contextlib import asynccontextmanager

import pytest
from support import sample_classes, sample_rows
from textual.events import Key
from textual.keys import _character_to_key

from zsdc_tui import Project
from zsdc_tui.app.application import ZsdcApp


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def project(self):
        return self.app.session.project

    @property
    def document(self):
        return self.screen.feed.current

    @property
    def messages(self):
        return " ".join(notification.message for notification in self.app._notifications)

    def sees(self):
        return "\n".join(strip.text.rstrip() for strip in self.screen._compositor.render_strips())

    async def settle(self):
        """Waits for all background work, and for whatever that starts in turn."""
        quiet = 0
        while quiet < 2:
            await self.pilot.pause(0.002)
            working = [worker for worker in self.app.workers if not worker.is_finished]
            quiet = 0 if working else quiet + 1
            await asyncio.gather(*(worker.wait() for worker in working), return_exceptions=True)
        assert "Unexpected" not in self.messages.replace("Unexpected ZeroDivisionError", "")  # tests raise that one

    async def press(self, *keys):
        """Each key is a character or a name, and the next one waits for all that it started."""
        for key in keys:
            self.send(key)
            await self.settle()

    def send(self, key):
        character = key if len(key) == 1 else None
        self.app.post_message(Key(_character_to_key(key) if character else key, character))

    async def type(self, text, *then):
        """As fast as a terminal can, with no pause between the keys."""
        for key in text:
            self.send(key)
        await self.settle()
        await self.press(*then)


@pytest.fixture
def running(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    @asynccontextmanager
    async def run(project=None, file=None, size=(80, 24)):
        async with ZsdcApp(project, file).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return run


@pytest.fixture
def data_file(tmp_path):
    def write(language="en", rows=120):
        with (path := tmp_path / "texts.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["id", "text", "gold"])
            writer.writeheader()
            writer.writerows(sample_rows(language)[:rows])
        return path

    return write


@pytest.fixture
def project_of(tmp_path):
    """A project as the app opens one, of sample rows or of the texts and classes given."""

    def make(language="en", rows=60, classes=None, name="work"):
        project = Project.open(tmp_path / f"{name}.zsdc", create=True, auto_select=False)
        project.import_rows(sample_rows(language)[:rows] if isinstance(rows, int) else rows)
        project.classes.add(*(sample_classes(language) if classes is None else classes))
        return project

    return make
