"""The project remembers each recording's last search, so that one in which nothing was found is not searched again."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

from pipeline.store.database import Database
from pipeline.store.mirror import Mirror


class Sought(StrEnum):
    """This is what a search looks for."""

    THROW = "throw"
    CONTACT = "contact"
    """A contact is any touch that is heard or seen, whether or not a ball flew to a person."""


@dataclass(frozen=True, slots=True)
class Searched:
    """This says how a recording was searched."""

    recording: str
    sought: Sought
    hints: str
    """This is a digest of what people had marked in the recording by then."""
    confirmed: int
    """So many of its key frames had been confirmed."""


class Searches:
    """This store holds the last search of each recording that has had one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._mirror = Mirror(database, self._read)

    @property
    def by_recording(self) -> dict[str, Searched]:
        return self._mirror.by_key

    def _read(self) -> dict[str, Searched]:
        rows = self._database.rows("SELECT recording, sought, hints, confirmed FROM searches")
        return {id_: Searched(id_, Sought(sought), hints, confirmed) for id_, sought, hints, confirmed in rows}

    def add(self, searches: Sequence[Searched]) -> None:
        self._database.insert("searches", [asdict(each) for each in searches])
        self.by_recording.update({each.recording: each for each in searches})

    def remove(self, recording_ids: Collection[str]) -> None:
        self._database.delete("searches", "recording", recording_ids)
        for id_ in recording_ids:
            self.by_recording.pop(id_, None)
