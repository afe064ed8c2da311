"""Tracks of balls and people in the picture are stored here, by recording and frame, for both sports."""

import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from pipeline.store.database import Database
from pipeline.vision.tracks import Track

_STEPS_A_PIXEL = 8
"""Boxes are rounded to this, which is finer than any detector, so that a track packs into a few bytes a frame."""
_NUMBERS_A_FRAME = 5  # the frame's own, and the four of its box
_COLUMNS = ("recording", "subject", "attempt", "first_frame", "last_frame", "boxes")


class Subject(StrEnum):
    """The subject is what a track follows."""

    BALL = "ball"
    PERSON = "person"


@dataclass(frozen=True, eq=False)
class StoredTrack:
    """A stored track knows which video it is in, and what it follows."""

    recording: str
    subject: Subject
    track: Track
    attempt: str | None = None


class Tracks:
    """This store reads tracks only when they are asked for, since a project can hold millions of boxes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, tracks: Iterable[StoredTrack]) -> None:
        rows = (
            (each.recording, each.subject, each.attempt, each.track.span[0], each.track.span[-1], _packed(each.track))
            for each in tracks
        )
        self._database.insert_rows("tracks", _COLUMNS, rows)

    def of_attempt(self, attempt_id: str) -> list[StoredTrack]:
        """Return an attempt's tracks, in the order in which they were added."""
        return self._read("attempt = ?", attempt_id)

    def during(self, recording_id: str, frames: range) -> list[StoredTrack]:
        """Return a recording's tracks that reach into the frames, in the order in which they were added."""
        overlapping = "recording = ? AND first_frame < ? AND last_frame >= ?"
        return self._read(overlapping, recording_id, frames.stop, frames.start)

    def remove_of(self, attempt_ids: Collection[str]) -> None:
        self._database.delete("tracks", "attempt", attempt_ids)

    def _read(self, condition: str, *values: object) -> list[StoredTrack]:
        query = f"SELECT recording, subject, boxes, attempt FROM tracks WHERE {condition} ORDER BY rowid"
        return [
            StoredTrack(recording, Subject(subject), _unpacked(boxes), attempt)
            for recording, subject, boxes, attempt in self._database.rows(query, *values)
        ]


def _packed(track: Track) -> bytes:
    """Each column is kept as its steps from frame to frame, which are small and compress well."""
    columns = np.vstack([track.frames, np.round(track.boxes.T * _STEPS_A_PIXEL)]).astype(np.int64)
    return zlib.compress(np.diff(columns, prepend=0).astype("<i4").tobytes())


def _unpacked(data: bytes) -> Track:
    columns = np.frombuffer(zlib.decompress(data), "<i4").reshape(_NUMBERS_A_FRAME, -1).cumsum(axis=1)
    return Track(frames=columns[0], boxes=columns[1:].T / _STEPS_A_PIXEL)
