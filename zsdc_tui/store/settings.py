"""What a project remembers about how it is worked on."""

import json
from dataclasses import asdict, dataclass, field

from zsdc_tui.sdk import OptionValue
from zsdc_tui.store.database import Database


@dataclass(frozen=True)
class Settings:
    plugins: dict[str, str] = field(default_factory=dict)  # by kind, where the user chose one
    options: dict[str, OptionValue] = field(default_factory=dict)  # by "PLUGIN.OPTION"
    seed: int = 0
    language: str = ""  # found once, so that added documents do not change the model
    multilingual: bool = False
    fitted_through: int = 0  # the last document that embedders are fitted to, for the same reason


def read_settings(database: Database) -> Settings:
    return Settings(**{name: json.loads(value) for name, value in database.query("SELECT name, value FROM settings")})


def write_settings(database: Database, settings: Settings) -> None:
    with database.transaction():
        rows = [(name, json.dumps(value)) for name, value in asdict(settings).items()]
        database.insert("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)
