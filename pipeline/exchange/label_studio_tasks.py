"""This module writes Label Studio's tasks, with the labelling config that matches them."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import numpy as np

from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Outcome, Recording
from pipeline.errors import SidelineError
from pipeline.exchange.label_studio import (
    DEFAULT_RATE,
    LOCAL_FILES,
    SEEK_STEP_S,
    TEXT_AREAS,
    Json,
    config_path,
    seek_time_s,
)
from pipeline.files import check_suffix, replacing
from pipeline.media.index import FrameIndex
from pipeline.sheets.label_sheet import short_id
from pipeline.store.project import Project
from pipeline.texts import xml_text

_KEY_LABEL = "Key frame"
_FINEST_RATE = 1 / SEEK_STEP_S
_STAMPS_ROUNDED_BY_S = 0.0006
"""Matroska rounds a frame's time to a millisecond. Label Studio's step forward more than makes up for that."""
_SURELY_ROUNDED_UP = 0.4
"""A number that is so far under a whole one rounds up to it, even if the video's length is a millisecond out."""


def write_tasks(project: Project, path: Path, attempts_of: Mapping[Recording, Sequence[Attempt]]) -> None:
    """Write a task for each recording, and the config beside them."""
    check_suffix(path, ".json")
    videos = {recording.id: os.path.normpath(project.root.absolute() / recording.path) for recording in attempts_of}
    storage = _common_folder(videos.values())
    document_root = f"{storage.parent}{os.sep}" if storage.parent.name else storage.anchor
    indexes, tasks = project.recordings.indexes(), []
    for recording, attempts in attempts_of.items():
        rate, numbers = _numbering(FrameIndex.from_bytes(indexes[recording.id]))
        address = LOCAL_FILES + quote(videos[recording.id].removeprefix(document_root).replace(os.sep, "/"))
        data = {"video": address, "fps": rate, "simulated": recording.simulated, "recording_id": short_id(recording)}
        results = [result for each in attempts for result in _results(each, int(numbers[each.key_frame]))]
        # Text at once: a season's million small dictionaries would keep the garbage collector busy.
        tasks.append(json.dumps({"data": data, "annotations": [{"result": results}] if results else []}))
    with replacing(path) as partial_tasks, replacing(config_path(path)) as partial_config:
        partial_tasks.write_text(f"[{', '.join(tasks)}]", encoding="utf-8")
        partial_config.write_text(_config(project.attempts.subclasses, storage), encoding="utf-8")


def _common_folder(videos: Iterable[str]) -> Path:
    """Label Studio serves files from a storage folder, which has to lie inside its document root."""
    try:
        return Path(os.path.commonpath({video.rpartition(os.sep)[0] for video in videos}))
    except ValueError:
        raise SidelineError(
            "The videos lie on several drives, and Label Studio serves one; export a session at a time"
        ) from None


def _numbering(index: FrameIndex) -> tuple[float, np.ndarray]:
    """Return a rate at which every frame can be shown, and (frames,) the Label Studio number that shows each.

    That is the video's own rate where it is constant, so that one step there is one frame.
    """
    times_s = index.file_times_s
    span_s = float(times_s[-1] - times_s[0])
    own_rate = round((len(times_s) - 1) / span_s, 6) if span_s else DEFAULT_RATE
    if own_rate >= 1:
        own_rate = _reaching_the_end(float(times_s[-1]), own_rate)
        if (numbers := _numbers_if_all_show(times_s, own_rate)) is not None:
            return own_rate, numbers
    fine_rate = min(float(np.ceil(2 / np.diff(times_s).min())), _FINEST_RATE)
    if (numbers := _numbers_if_all_show(times_s, fine_rate)) is not None:
        return fine_rate, numbers
    return _FINEST_RATE, np.maximum(np.ceil(times_s * _FINEST_RATE), 1)


def _reaching_the_end(last_s: float, rate: float) -> float:
    """Return the rate, raised a little if Label Studio's timeline would otherwise stop short of the last frame.

    The timeline has the video's length times the rate, rounded. Where a video starts between two of its steps, that can
    round down. Half a step more over the whole video leaves each frame its number.
    """
    steps = (last_s + 1 / rate) * rate
    last_number = math.ceil((last_s - _STAMPS_ROUNDED_BY_S) * rate) + 1
    least_steps = last_number - _SURELY_ROUNDED_UP
    return rate if steps >= least_steps else round(rate * least_steps / steps, 6)


def _numbers_if_all_show(times_s: np.ndarray, rate: float) -> np.ndarray | None:
    numbers = np.maximum(np.ceil((times_s - _STAMPS_ROUNDED_BY_S) * rate), 0) + 1
    return numbers if (seek_time_s(numbers[:-1], rate) < times_s[1:] - _STAMPS_ROUNDED_BY_S).all() else None


def _results(attempt: Attempt, number: int) -> Iterator[Json]:
    def result(name: str, kind: str, value: Json) -> Json:
        value = {"ranges": [{"start": number, "end": number}], **value}
        return {"id": attempt.id, "from_name": name, "to_name": "video", "type": kind, "value": value}

    yield result("key_frame", "timelinelabels", {"timelinelabels": [_KEY_LABEL]})
    if attempt.outcome:
        yield result("outcome", "choices", {"choices": [attempt.outcome]})
    if attempt.subclasses:
        yield result("subclasses", "choices", {"choices": attempt.subclasses})
    for name, text in ({name: getattr(attempt, name) for name in TEXT_FIELDS} | {"annotator": attempt.author}).items():
        if text:
            yield result(name, "textarea", {"text": [text]})


def _config(subclasses: Sequence[str], storage: Path) -> str:
    def choices(name: str, kind: str, values: Iterable[str]) -> str:
        offered = "".join(f"<Choice value={quoteattr(xml_text(value))}/>" for value in values)
        return f'<Choices name="{name}" toName="video" choice="{kind}" perRegion="true">{offered}</Choices>'

    set_up = (
        f"Start Label Studio with LOCAL_FILES_SERVING_ENABLED=true and LOCAL_FILES_DOCUMENT_ROOT={storage.parent}\n"
        f"       and give the project a Local Files source storage at {storage} without syncing it."
    )
    tags = [
        f"<!-- {xml_text(set_up).replace('--', '-&#45;')} -->",  # a comment cannot hold two hyphens
        '<Video name="video" value="$video" frameRate="$fps"/>',
        f'<TimelineLabels name="key_frame" toName="video"><Label value="{_KEY_LABEL}"/></TimelineLabels>',
        choices("outcome", "single", Outcome),
        choices("subclasses", "multiple", subclasses),
        *(
            f'<TextArea name="{name}" toName="video" perRegion="true" editable="true" placeholder="{name}"/>'
            for name in TEXT_AREAS
        ),
    ]
    return "<View>\n  " + "\n  ".join(tags) + "\n</View>\n"
