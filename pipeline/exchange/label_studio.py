"""This module reads Label Studio's JSON export, and knows which moment of a video each of its frame numbers shows."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from pipeline.catch.attempts import TEXT_FIELDS, Outcome
from pipeline.errors import FileError
from pipeline.exchange.marks import JSON_FAULTS
from pipeline.sheets.clocks import Clock
from pipeline.sheets.label_sheet import OUR_ATTEMPT_ID, LabelRow
from pipeline.tables import check_size, column_name

DEFAULT_RATE = 24.0
SEEK_STEP_S = 0.002
TEXT_AREAS = (*TEXT_FIELDS, "annotator")
LOCAL_FILES = "/data/local-files/?d="
_OUTCOMES = {outcome.value for outcome in Outcome}
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")

Json = dict[str, Any]


def config_path(tasks: Path) -> Path:
    return tasks.with_suffix(".config.xml")


def seek_time_s[Numbers: (float, np.ndarray)](number: Numbers, rate: float) -> Numbers:
    """Say where Label Studio puts the video for its frame `number`, which counts from 1.

    It rounds to a step and goes one step on. The browser then shows the frame at or before that time.
    """
    return (np.floor((number - 1) / rate / SEEK_STEP_S + 0.5) + 1) * SEEK_STEP_S


def attempt_rows(path: Path, rate: float | None, problems: list[tuple[int, str]]) -> list[LabelRow]:
    """A row's line is its task's number. Of several annotations of a task, the last that stands is read."""
    check_size(path)
    rows: list[LabelRow] = []
    try:
        tasks = json.loads(path.read_bytes())
        for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], start=1):
            if "data" not in task:
                raise FileError(path, "has no Label Studio tasks; export them as JSON, not JSON-MIN")
            own_rate = rate or _given_rate(task["data"], path, number)
            standing = [each for each in task.get("annotations", ()) if not each.get("was_cancelled")]
            if len(standing) > 1:
                problems.append((number, "the task has several annotations, and only the last is read"))
            if standing:
                rows += _rows(task["data"], standing[-1]["result"], own_rate, number)
    except JSON_FAULTS as error:
        raise FileError(path, f"is not Label Studio's JSON export ({type(error).__name__}: {error})") from None
    return rows


def _given_rate(data: Json, path: Path, task: int) -> float:
    names = [name for name in ("fps", "framerate", "frameRate") if name in data]
    given = data[names[0]] if names else _configured_rate(path)
    with suppress(TypeError, ValueError):
        if 0 < float(given) < math.inf:
            return max(float(given), 1 / float(given))  # Label Studio takes a value under 1 for a frame's length
    raise FileError(path, f"task {task} has “{given}” as its frame rate; give the right one with --rate")


def _configured_rate(path: Path) -> float:
    config = config_path(path).read_text(encoding="utf-8") if config_path(path).is_file() else ""
    return float(found[1]) if (found := re.search(r'frameRate="([\d.]+)"', config, re.IGNORECASE)) else DEFAULT_RATE


def _file(address: str) -> str:
    """Return the video's path, with its folders where the address has them."""
    if "?d=" in address:
        return unquote(address.partition("?d=")[2])
    path = unquote(address.partition("?")[0])
    folder, _, name = path.rpartition("/")
    return _UPLOAD_PREFIX.sub("", name) if "/upload/" in f"/{folder}/" else path


def _rows(data: Json, results: list[Json], rate: float, task: int) -> Iterator[LabelRow]:
    address = data.get("video") or data.get("video_url") or next(iter(data.values()), "")
    video = {"file": _file(address), "recording_id": str(data.get("recording_id", ""))}
    # Format 1 numbered its own marks from the first frame, and its tasks have no recording_id.
    is_format_1 = "simulated" in data and "recording_id" not in data
    for number, cells in _regions(results):
        clock = Clock.OURS if is_format_1 and OUR_ATTEMPT_ID.fullmatch(cells["id"]) else Clock.FILE
        if number is None:
            cells["time_s"] = ""
        else:
            cells["time_s"] = f"{seek_time_s(number, rate) if clock is Clock.FILE else (number - 1) / rate:.6f}"
        yield LabelRow(task, cells | video, False, clock)


def _regions(results: list[Json]) -> Iterator[tuple[float | None, dict[str, str]]]:
    """Yield each region's first frame number and its cells.

    Choices and texts belong to the region with their id or, if there is none, to every region of the task.
    """
    marks = [result for result in results if result["type"] == "timelinelabels"]
    ids = {mark.get("id") for mark in marks} - {None}
    own_details: dict[str, list[Json]] = defaultdict(list)
    shared_details: list[Json] = []
    for result in results:
        if result["type"] in ("choices", "textarea"):
            (own_details[result["id"]] if result.get("id") in ids else shared_details).append(result)
    if shared_details and not marks:
        yield None, {"id": ""} | _cells("", shared_details)
    for mark in marks:
        ranges, label = mark["value"].get("ranges"), "+".join(mark["value"].get("timelinelabels", ()))
        cells = _cells(label, shared_details + own_details[mark.get("id", "")])
        yield (float(ranges[0]["start"]) if ranges else None), cells | {"id": str(mark.get("id") or "")}


def _cells(label: str, details: list[Json]) -> dict[str, str]:
    cells: dict[str, str] = {}
    unnamed = {} if column_name(label).replace("_", "") in ("", "keyframe") else {"label": label}
    for detail in details:
        name = column_name(detail["from_name"])
        name = "subclasses" if name.startswith("sub") and name != "subject" else name
        if detail["type"] == "textarea":
            cells[name] = _typed(name, detail["value"].get("text") or [])
        elif name in ("outcome", "subclasses", *TEXT_AREAS):
            cells[name] = "+".join(detail["value"].get("choices") or ())
        else:
            unnamed[name] = "+".join(detail["value"].get("choices") or ())
    # A config of the user's own may call the outcome anything: our words give it away, else it is the last.
    likely = [name for name, text in unnamed.items() if column_name(text) in _OUTCOMES] or list(unnamed)[-1:]
    if likely and "outcome" not in cells:
        cells["outcome"] = unnamed.pop(likely[0])
    return unnamed | cells


def _typed(name: str, texts: list[str] | str) -> str:
    """A text field keeps every entry. Notes and subclasses add up, and elsewhere the last entry is the correction."""
    entries = [texts] if isinstance(texts, str) else texts
    entries = [entry.strip() for entry in entries if entry.strip()]
    if name == "note":
        return "\n".join(entries)
    return "+".join(entries if name == "subclasses" else entries[-1:])
