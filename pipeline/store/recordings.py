"""This module stores the project's recordings, and knows where their files are."""

from dataclasses import fields
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError, SidelineError
from pipeline.files import content_hash
from pipeline.media.index import FrameIndex, Source
from pipeline.store.database import Database, Record
from pipeline.store.file_checks import FileChecks, sample_hash
from pipeline.store.mirror import Mirror
from pipeline.texts import folded

_COLUMNS = [field.name for field in fields(Recording)]
_INDEXES_KEPT = 64


def recording_record(recording: Recording) -> Record:
    return {name: getattr(recording, name) for name in _COLUMNS}


def recording_from(record: Record) -> Recording:
    """SQLite gives truth values as numbers."""
    truths: Record = {name: bool(record[name]) for name in ("has_sound", "simulated")}
    return Recording(**record | truths)


class Recordings:
    """This store holds the recordings, with their frame indexes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._root = database.path.parent
        self._mirror = Mirror(database, self._read)
        self.checks = FileChecks(self._root)
        self.index = lru_cache(maxsize=_INDEXES_KEPT)(self._read_index)
        database.on_reload(self.index.cache_clear)

    @property
    def by_id(self) -> dict[str, Recording]:
        """They come in the order of import."""
        return self._mirror.by_key

    def _read(self) -> dict[str, Recording]:
        records = self._database.records("SELECT * FROM recordings ORDER BY rowid")
        return {record["id"]: recording_from(record) for record in records}

    def named(self, name: str) -> Recording:
        for recording in self.by_id.values():
            if folded(recording.name) == folded(name):
                return recording
        raise SidelineError(f"The project has no recording named {name}")

    def add(self, recording: Recording, index: FrameIndex) -> None:
        with self._database.transaction():
            self._database.insert("recordings", [recording_record(recording)])
            self._database.insert("frame_indexes", [{"recording": recording.id, "arrays": index.to_bytes()}])
            self.by_id[recording.id] = recording

    def update(self, recording: Recording, index: FrameIndex | None = None) -> None:
        """Store its changes. Another copy of its video needs that copy's index."""
        assignments = ", ".join(f"{name} = :{name}" for name in _COLUMNS if name != "id")
        with self._database.transaction() as connection:
            connection.execute(f"UPDATE recordings SET {assignments} WHERE id = :id", recording_record(recording))
            if index is not None:
                self._database.insert("frame_indexes", [{"recording": recording.id, "arrays": index.to_bytes()}])
                self.index.cache_clear()
            self.by_id[recording.id] = recording

    def _read_index(self, recording: str) -> FrameIndex:
        [(arrays,)] = self._database.rows("SELECT arrays FROM frame_indexes WHERE recording = ?", recording)
        return FrameIndex.from_bytes(arrays)

    def indexes(self) -> dict[str, bytes]:
        """Return them as bytes for `FrameIndex.from_bytes`. One query is far quicker than one for each recording."""
        return dict(self._database.rows("SELECT recording, arrays FROM frame_indexes"))

    def source(self, recording_id: str) -> Source:
        recording = self.by_id[recording_id]
        self.check(recording)
        video = self._root / recording.path
        own_sound = video if recording.has_sound else None
        sound = self._root / recording.sound_path if recording.sound_path else own_sound
        return Source(video, self.index(recording_id), sound)

    def check(self, recording: Recording) -> None:
        """Raise if its files are not where they were, or not what they were."""
        self.check_video(recording)
        self.check_sound(recording)

    def check_video(self, recording: Recording) -> None:
        video = self._existing(recording.path)
        # Without a sample there is only the id, and a video that came in a bundle never had that hash.
        whole_hash = None if recording.path.startswith("media/") else recording.id
        if video.stat().st_size != recording.size_bytes or not self._is_same(video, recording.video_sample, whole_hash):
            raise FileError(Path(recording.name), "is no longer the file that was imported; relink the original")

    def check_sound(self, recording: Recording) -> None:
        if recording.sound_path:
            sound = self._existing(recording.sound_path)
            if not self._is_same(sound, recording.sound_sample, recording.sound_hash):
                raise FileError(sound, "is no longer the file that was imported; relink the original")

    def _existing(self, stored_path: str) -> Path:
        path = self._root / stored_path
        if not path.is_file():
            raise FileError(Path(PureWindowsPath(stored_path).name), "is missing; relink the project's media")
        return path

    def _is_same(self, path: Path, sample: str, whole_hash: str | None) -> bool:
        if sample:
            return self.checks.has_hash(path, sample, sample_hash)
        return whole_hash is None or self.checks.has_hash(path, whole_hash, content_hash)

    def missing(self) -> list[Recording]:
        return [recording for recording in self.by_id.values() if not self.is_present(recording)]

    def is_present(self, recording: Recording) -> bool:
        try:
            self.check(recording)
        except FileError:
            return False
        return True
