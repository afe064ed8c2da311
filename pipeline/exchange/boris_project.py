"""A `.boris` file is a BORIS project as JSON: its ethogram, subjects and observations. This writes and reads one."""

import gzip
import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.catch.attempts import Attempt, Outcome, Recording
from pipeline.errors import FileError
from pipeline.exchange.boris import NO_MODIFIER, Event, modifier, place_in_playlist
from pipeline.exchange.marks import JSON_FAULTS, UNLABELLED
from pipeline.files import replacing
from pipeline.media.index import FrameIndex, nearest_frame
from pipeline.sheets.clocks import Clock, frame_times_s
from pipeline.sheets.label_sheet import LabelRow, short_id
from pipeline.store.project import Project
from pipeline.tables import MAX_BYTES, check_size, column_name

SUFFIX = ".boris"
_FORMAT_VERSION = "7.0"
_PLAYERS = "12345678"
_MULTIPLE_SELECTION = 1
_SEEK_SLACK_S = 0.005
"""BORIS's player shows the first frame that is at most this much before the time that it is sent to."""
_HALF_A_MILLISECOND_S = 0.0005
"""BORIS rounds times to milliseconds."""
_ROUNDING_MS = 1e-6
_KEYS = {Outcome.CATCH: "c", Outcome.DROP: "d", Outcome.BAD_THROW: "b", Outcome.UNCLEAR: "u", UNLABELLED: "k"}
_VARIABLES = {
    "recording_id": "Tells Sideline which video this is. Leave it as it is.",
    "simulated": "Whether the video is simulated.",
}

Json = dict[str, Any]


@dataclass(frozen=True)
class Observation:
    """An observation is one recording with its attempts, as BORIS will open it."""

    recording: Recording
    video: Path
    attempts: Sequence[Attempt]
    times_s: Sequence[float]
    """These are the attempts' times, on the player's clock."""
    length_s: float


def is_project_file(path: Path) -> bool:
    return path.name.lower().endswith((SUFFIX, f"{SUFFIX}.gz"))


def observations_of(
    project: Project, attempts_of: Mapping[Recording, Sequence[Attempt]]
) -> tuple[list[Observation], list[str]]:
    """Return the observations, and a line for each recording whose clock could not be read."""
    indexes, root = project.recordings.indexes(), project.root.absolute()
    observations, passed_over = [], []
    for recording, attempts in attempts_of.items():
        try:
            times_s = frame_times_s(Clock.PLAYER, project, recording, FrameIndex.from_bytes(indexes[recording.id]))
        except FileError as error:
            passed_over.append(str(error))
            continue
        key_times_s = [_time_that_shows(times_s, attempt.key_frame or 0) for attempt in attempts]
        length_s = max(float(times_s[0]) + recording.duration_s, float(times_s[-1]))
        observations.append(Observation(recording, root / recording.path, attempts, key_times_s, length_s))
    return observations, passed_over


def _time_that_shows(times_s: np.ndarray, frame: int) -> float:
    """Above 180 frames a second, a frame's own time would show the one before, so a slightly later one is given."""
    own_s = float(times_s[frame])
    if frame == 0 or own_s - times_s[frame - 1] > _SEEK_SLACK_S + _HALF_A_MILLISECOND_S:
        return own_s
    last_ms_of_previous_frame = math.floor((times_s[frame - 1] + _SEEK_SLACK_S) * 1000 + _ROUNDING_MS)
    later_s = (last_ms_of_previous_frame + 1) / 1000
    return later_s if nearest_frame(times_s, later_s) == frame else own_s


def write_project(path: Path, name: str, observations: Sequence[Observation], subclasses: Sequence[str]) -> None:
    """Each outcome is a point event, with the subclasses as its modifiers. Each athlete is a subject."""
    attempts = [attempt for observation in observations for attempt in observation.attempts]
    athletes = sorted({attempt.athlete for attempt in attempts} - {""})
    offered = list(dict.fromkeys([*subclasses, *(name for attempt in attempts for name in attempt.subclasses)]))
    project = {
        "time_format": "s",
        "project_date": datetime.now().isoformat(timespec="seconds"),
        "project_name": name,
        "project_description": "Exported from Sideline",
        "project_format_version": _FORMAT_VERSION,
        "subjects_conf": _numbered([{"key": "", "name": athlete, "description": ""} for athlete in athletes]),
        "behaviors_conf": _numbered([_behavior(str(code), key, offered) for code, key in _KEYS.items()]),
        "independent_variables": _numbered([_variable(label, text) for label, text in _VARIABLES.items()]),
        "observations": {each.recording.name: _observation(each, bool(offered)) for each in observations},
        "behavioral_categories": [],
        "behavioral_categories_config": {},
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
    }
    with replacing(path) as partial:
        # BORIS opens the file in the system's own encoding, so only ASCII with escapes is safe everywhere.
        partial.write_text(json.dumps(project), encoding="ascii")


def _numbered(entries: list[Json]) -> dict[str, Json]:
    return {str(number): entry for number, entry in enumerate(entries)}


def _behavior(code: str, key: str, subclasses: list[str]) -> Json:
    choices = {"name": "subclasses", "description": "", "type": _MULTIPLE_SELECTION, "ask at stop": False}
    return {
        "type": "Point event",
        "key": key,
        "code": code,
        "description": "",
        "color": "",
        "category": "",
        "modifiers": _numbered([choices | {"values": [modifier(name) for name in subclasses]}] if subclasses else []),
        "excluded": "",
        "coding map": "",
    }


def _variable(label: str, description: str) -> Json:
    return {"label": label, "description": description, "type": "text", "default value": "", "possible values": ""}


def _observation(observation: Observation, has_modifiers: bool) -> Json:
    recording, video = observation.recording, observation.video.as_posix()
    events = [
        [
            round(time_s, 3),
            attempt.athlete,
            attempt.outcome or UNLABELLED,
            ",".join(map(modifier, attempt.subclasses)) or (NO_MODIFIER if has_modifiers else ""),
            attempt.note,
            attempt.key_frame,
        ]
        for attempt, time_s in zip(observation.attempts, observation.times_s, strict=True)
    ]
    return {
        "type": "MEDIA",
        "file": {player: [video] if player == "1" else [] for player in _PLAYERS},
        "date": f"{recording.session}T12:00:00",
        "description": "",
        "time offset": 0,
        "observation time interval": [0, 0],
        "independent_variables": {
            "recording_id": short_id(recording),
            "simulated": "yes" if recording.simulated else "no",
        },
        "close_behaviors_between_videos": False,
        "media_info": {
            "length": {video: round(observation.length_s, 3)},
            "fps": {video: round(recording.frames / recording.duration_s, 3)},
            "hasVideo": {video: True},
            "hasAudio": {video: recording.has_sound and not recording.sound_path},
            "offset": {"1": 0.0},
            "display": {video: "Nothing"},
        },
        "events": events,
    }


def attempt_rows(path: Path, problems: list[tuple[int, str]]) -> list[LabelRow]:
    """The events are numbered on through all observations. A state event counts at its start."""
    try:
        project = json.loads(_content(path))
        states = {each["code"] for each in project["behaviors_conf"].values() if "state" in each["type"].lower()}
        rows: list[LabelRow] = []
        first_number = 1
        for name, observation in project["observations"].items():
            if observation["type"] != "IMAGES":
                rows += _rows(observation, states, first_number)
            elif observation["events"]:
                problems.append((first_number, f"the observation {name} is of pictures, and only videos are read"))
            first_number += len(observation["events"])
    except (*JSON_FAULTS, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(path, f"is not a BORIS project, or is damaged ({type(error).__name__}: {error})") from None
    return rows


def _content(path: Path) -> bytes:
    check_size(path)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with gzip.open(path) as file:
        content = file.read(MAX_BYTES)
        if file.read(1):
            raise FileError(path, f"unpacks to more than the limit of {MAX_BYTES // 10**6} MB for labels")
    return content


def _rows(observation: Json, states: set[str], first_number: int) -> Iterator[LabelRow]:
    variables = {column_name(name): str(value) for name, value in observation.get("independent_variables", {}).items()}
    offset_s = float(observation.get("time offset") or 0)
    running: set[tuple[str, str, str]] = set()
    for number, fields in enumerate(sorted(observation["events"], key=lambda event: event[0]), start=first_number):
        time, subject, behavior, modifiers, comment = (str(field).strip() for field in fields[:5])  # BORIS's order
        if behavior in states:
            state = (subject, behavior, modifiers)
            if state in running:
                running.remove(state)
                continue
            running.add(state)
        file, time_s = _file_and_time(observation, round(float(time) - offset_s, 6))
        yield Event(file, time_s, subject, behavior, modifiers, comment).row(number, variables)


def _file_and_time(observation: Json, time_s: float) -> tuple[str, str]:
    files: list[str] = observation["file"].get("1", []) if observation["type"] == "MEDIA" else []
    if not files:
        return "", f"{time_s:.6f}"
    if observation.get("media_creation_date_as_offset"):
        created_s: Mapping[str, float] = observation["media_info"]["media_creation_time"]
        begun = [file for file in files if created_s[file] <= time_s]
        file = max(begun, key=lambda file: created_s[file], default=files[0])
        return str(file), f"{time_s - created_s[file]:.6f}"
    lengths_s = [float(observation["media_info"]["length"][file]) for file in files[:-1]]
    return place_in_playlist(time_s, [str(file) for file in files], lengths_s)
