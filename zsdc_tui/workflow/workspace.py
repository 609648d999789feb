"""An open project: its store, and snapshots of it that follow changes made by any process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from zsdc_tui.store.cache import Cache
from zsdc_tui.store.database import Database
from zsdc_tui.store.documents import Catalog, Documents
from zsdc_tui.store.log import Log
from zsdc_tui.store.settings import Settings, read_settings, write_settings
from zsdc_tui.workflow.ledger import Ledger


class Workspace:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        self.cache = Cache(self.path and self.path.absolute().with_name(f"{self.path.name}-cache"))
        self.documents = Documents(database)
        self.log = Log(database)
        self._ledger: Ledger | None = None
        self._on_trial: dict[str, Any] = {}

    def catalog(self) -> Catalog:
        return self.documents.catalog()

    def ledger(self) -> Ledger:
        history = self.log.history()  # first, so that the catalog holds every document that it mentions
        catalog, ledger = self.catalog(), self._ledger
        if ledger is None or ledger.history is not history or ledger.catalog is not catalog:
            self._ledger = ledger = Ledger(history, catalog)
        return ledger

    @contextmanager
    def change(self) -> Iterator[Ledger]:
        """A transaction, and the state that it starts from, which no other process can alter meanwhile."""
        try:
            with self.database.transaction():
                yield self.ledger()
        except BaseException:
            self.documents.forget()
            self.log.forget()
            raise

    def settings(self) -> Settings:
        return replace(read_settings(self.database), **self._on_trial)

    def remember(self, **changes: Any) -> None:
        """Saves settings. A project that already has them is not written to."""
        if replace(stored := read_settings(self.database), **changes) != stored:
            with self.database.transaction():
                write_settings(self.database, replace(read_settings(self.database), **changes))

    @contextmanager
    def trying(self, changes: dict[str, Any], remember: bool) -> Iterator[None]:
        """Settings that hold inside the block, and are never saved if it fails."""
        earlier, self._on_trial = self._on_trial, self._on_trial | changes
        try:
            yield
        finally:
            self._on_trial = earlier
        if remember:
            self.remember(**changes)

    def protected_paths(self) -> list[Path]:
        """Files that no output may replace."""
        inputs = [Path(file.path) for file in self.catalog().files if file.path != "-"]
        return [*inputs, self.path] if self.path else inputs
