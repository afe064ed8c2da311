"""The project's recordings and where their files are."""

from dataclasses import astuple
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError, SidelineError
from pipeline.media.index import FrameIndex, Source
from pipeline.store.database import Database
from pipeline.texts import folded


class Recordings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._root = database.path.parent
        self.index = lru_cache(maxsize=64)(self._read_index)

    @cached_property
    def by_id(self) -> dict[str, Recording]:
        """In the order of import."""
        rows = self._database.rows("SELECT * FROM recordings ORDER BY rowid")
        return {row[0]: Recording(*row) for row in rows}

    def named(self, name: str) -> Recording:
        for recording in self.by_id.values():
            if folded(recording.name) == folded(name):
                return recording
        raise SidelineError(f"The project has no recording named {name}")

    def add(self, recording: Recording, index: FrameIndex) -> None:
        with self._database.transaction():
            self._database.put("recordings", [astuple(recording)])
            self._database.put("frame_indexes", [(recording.id, index.to_bytes())])
        self.by_id[recording.id] = recording

    def move(self, recording: Recording) -> None:
        """Store where its video and sound are now."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE recordings SET path = ?, sound_path = ?, sound_hash = ?, has_sound = ? WHERE id = ?",
                (recording.path, recording.sound_path, recording.sound_hash, recording.has_sound, recording.id),
            )
        self.by_id[recording.id] = recording

    def _read_index(self, recording: str) -> FrameIndex:
        [(arrays,)] = self._database.rows("SELECT arrays FROM frame_indexes WHERE recording = ?", recording)
        return FrameIndex.from_bytes(arrays)

    def indexes(self) -> dict[str, bytes]:
        """For `FrameIndex.from_bytes`. One query is far quicker than one for each recording."""
        return dict(self._database.rows("SELECT * FROM frame_indexes"))

    def source(self, recording_id: str) -> Source:
        recording = self.by_id[recording_id]
        self.check(recording)
        video = self._root / recording.path
        own_sound = video if recording.has_sound else None
        sound = self._root / recording.sound_path if recording.sound_path else own_sound
        return Source(video, self.index(recording_id), sound)

    def check(self, recording: Recording) -> None:
        """Raise if its files are not where they were, or not what they were."""
        for path in filter(None, (recording.path, recording.sound_path)):
            if not (self._root / path).is_file():
                raise FileError(Path(PureWindowsPath(path).name), "is missing; relink the project's media")
        if (self._root / recording.path).stat().st_size != recording.size_bytes:
            raise FileError(Path(recording.name), "is no longer the file that was imported; relink the original")

    def missing(self) -> list[Recording]:
        return [recording for recording in self.by_id.values() if not self.is_present(recording)]

    def is_present(self, recording: Recording) -> bool:
        try:
            self.check(recording)
        except FileError:
            return False
        return True
