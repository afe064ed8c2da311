"""The receiver's area is a label of a recording: only a ball that arrives in it is suggested as a throw."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from pipeline.store.database import Database
from pipeline.store.mirror import Mirror
from pipeline.texts import now_text
from pipeline.vision.tracks import Box


@dataclass(frozen=True)
class AreaRevision:
    """This is one step in the history of a recording's area."""

    at: datetime
    author: str
    area: Box | None
    """It is None if the area was cleared."""


class ReceiverAreas:
    """This store keeps every area that a recording has had. The latest stands."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._mirror = Mirror(database, self._read)

    @property
    def by_recording(self) -> dict[str, Box | None]:
        """A recording whose area was cleared is here with None. One that never had an area is absent."""
        return self._mirror.by_key

    def _read(self) -> dict[str, Box | None]:
        rows = self._database.rows("SELECT recording, box FROM receiver_areas ORDER BY rowid")
        return {recording: _box(text) for recording, text in rows}

    def of(self, recording_id: str) -> Box | None:
        return self.by_recording.get(recording_id)

    def mark(self, areas: Mapping[str, Box | None], author: str) -> None:
        """Give each recording its area or, with None, clear it."""
        now = now_text()
        rows = [(recording, area and json.dumps(area), now, author) for recording, area in areas.items()]
        self._database.insert_rows("receiver_areas", ("recording", "box", "at", "author"), rows)
        self.by_recording.update(areas)

    def remove(self, recording_ids: Collection[str]) -> None:
        """Leave the recordings as if they had never had an area."""
        self._database.delete("receiver_areas", "recording", recording_ids)
        for id_ in recording_ids:
            self.by_recording.pop(id_, None)

    def history(self, recording_id: str) -> list[AreaRevision]:
        """Return its revisions, the oldest first."""
        query = "SELECT at, author, box FROM receiver_areas WHERE recording = ? ORDER BY rowid"
        rows = self._database.rows(query, recording_id)
        return [AreaRevision(datetime.fromisoformat(at), author, _box(text)) for at, author, text in rows]


def _box(text: str | None) -> Box | None:
    return Box(*json.loads(text)) if text else None
