"""Settings are choices that belong to the project rather than to one computer."""

import json
from typing import Any

from pipeline.store.database import Database


class Settings:
    """The settings are named values that JSON can hold."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._database.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set(self, name: str, value: object) -> None:
        self._database.insert("settings", [{"name": name, "value": json.dumps(value)}])
