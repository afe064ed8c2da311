"""Label Studio's JSON. Its frames count from 1 at a configured rate, so they are converted through time."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from xml.sax.saxutils import quoteattr

import numpy as np

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.label_sheet import TEXT_COLUMNS
from pipeline.errors import FileError
from pipeline.exchange.marks import marked_by_recording
from pipeline.exchange.selection import EVERYTHING, Selection
from pipeline.files import check_suffix, replacing
from pipeline.media.index import FrameIndex
from pipeline.store.project import Project
from pipeline.tables import Row, check_size, column_name
from pipeline.texts import xml_text

DEFAULT_RATE = 24.0
_KEY_LABEL = "Key frame"
_TEXTS = (*TEXT_COLUMNS, "annotator")
_OUTCOMES = {outcome.value for outcome in Outcome}


def config_path(tasks: Path) -> Path:
    return tasks.with_suffix(".config.xml")


def _rate(index: FrameIndex) -> float:
    """The video's own where that is constant. Otherwise fine enough for every frame to have a number."""
    times_s = index.times_s
    if len(index) < 2:
        return DEFAULT_RATE
    rate = (len(index) - 1) / times_s[-1]
    constant = np.abs(times_s * rate - np.arange(len(index))).max() < 0.25
    return round(float(rate), 6) if constant else float(np.ceil(2 / np.diff(times_s).min()))


def _results(attempt: Attempt, rate: float) -> Iterator[dict[str, Any]]:
    frame = round((attempt.key_time_s or 0) * rate) + 1
    texts = {name: getattr(attempt, name) for name in TEXT_COLUMNS} | {"annotator": attempt.author}
    parts = [("key_frame", "timelinelabels", "timelinelabels", [_KEY_LABEL])]
    parts += [("outcome", "choices", "choices", [str(attempt.outcome)] * bool(attempt.outcome))]
    parts += [("subclasses", "choices", "choices", list(attempt.subclasses))]
    parts += [(name, "textarea", "text", [text] * bool(text)) for name, text in texts.items()]
    for name, kind, key, values in parts:
        if values:
            value = {"ranges": [{"start": frame, "end": frame}], key: values}
            yield {"id": attempt.id, "from_name": name, "to_name": "video", "type": kind, "value": value}


def write_tasks(project: Project, path: Path, selection: Selection = EVERYTHING) -> int:
    """The matching labelling config is written beside it. Returns the number of attempts."""
    check_suffix(path, ".json")
    tasks, marked = [], marked_by_recording(project, selection)
    chosen = {attempt.recording for attempt in selection.attempts(project)}
    indexes = project.recordings.indexes()
    for recording in project.recordings.by_id.values():
        if not (selection.is_everything or recording.id in chosen):
            continue
        rate = _rate(FrameIndex.from_bytes(indexes[recording.id]))
        video = f"/data/local-files/?d=media/{quote(recording.name)}"
        results = [result for attempt in marked.get(recording, ()) for result in _results(attempt, rate)]
        data = {"video": video, "fps": rate, "simulated": bool(recording.simulated)}
        # Text at once: a season's million small dictionaries would keep the garbage collector busy.
        tasks.append(json.dumps({"data": data, "annotations": [{"result": results}] * bool(results)}))

    def choices(name: str, kind: str, values: Any) -> str:
        offered = "".join(f"<Choice value={quoteattr(xml_text(value))}/>" for value in values)
        return f'<Choices name="{name}" toName="video" choice="{kind}" perRegion="true">{offered}</Choices>'

    config = [
        '<Video name="video" value="$video" frameRate="$fps"/>',
        f'<TimelineLabels name="key_frame" toName="video"><Label value="{_KEY_LABEL}"/></TimelineLabels>',
        choices("outcome", "single", Outcome),
        choices("subclasses", "multiple", project.attempts.subclasses),
        *(f'<TextArea name="{name}" toName="video" perRegion="true" placeholder="{name}"/>' for name in _TEXTS),
    ]
    for target, text in (
        (path, f"[{', '.join(tasks)}]"),
        (config_path(path), "<View>\n  " + "\n  ".join(config) + "\n</View>\n"),
    ):
        with replacing(target) as partial:
            partial.write_text(text, encoding="utf-8")
    return sum(map(len, marked.values()))


def attempt_rows(path: Path, rate: float | None, problems: list[tuple[int, str]]) -> list[Row]:
    """A row's line is its task's number. Of several annotations of a task, the last that stands is read."""
    check_size(path)
    try:
        tasks, rows = json.loads(path.read_bytes()), []
        for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], start=1):
            if "data" not in task:
                raise FileError(path, "has no Label Studio tasks; export them as JSON, not JSON-MIN")
            data, standing = task["data"], [a for a in task.get("annotations", ()) if not a.get("was_cancelled")]
            if len(standing) > 1:
                problems.append((number, "the task has several annotations, and only the last is read"))
            own_rate = rate or _given_rate(data, path, number)
            video = data.get("video") or data.get("video_url") or next(iter(data.values()))
            name = unquote(re.split(r"[/=]", video if "?d=" in video else video.partition("?")[0])[-1])
            name = re.sub(r"^[0-9a-f]{8}-", "", name) if "/upload/" in video else name  # it prefixes what is uploaded
            for cells in _regions(standing[-1]["result"] if standing else [], own_rate):
                rows.append(Row(number, cells | {"file": name}, False))
        return rows
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        IndexError,
        StopIteration,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise FileError(path, f"is not Label Studio's JSON export ({type(error).__name__}: {error})") from None


def _given_rate(data: dict[str, Any], path: Path, task: int) -> float:
    names = [name for name in ("fps", "framerate", "frameRate") if name in data]
    given = data[names[0]] if names else _configured_rate(path)
    with suppress(TypeError, ValueError):
        if 0 < float(given) < math.inf:
            return float(given)
    raise FileError(path, f"task {task} has “{given}” as its frame rate; give the right one with --rate")


def _configured_rate(path: Path) -> float:
    config = config_path(path).read_text(encoding="utf-8") if config_path(path).is_file() else ""
    return float(found[1]) if (found := re.search(r'frameRate="([\d.]+)"', config, re.IGNORECASE)) else DEFAULT_RATE


def _regions(results: list[dict[str, Any]], rate: float) -> Iterator[dict[str, str]]:
    """Choices belong to the range with their id or, if they have none, to every range of the task."""
    marks = [result for result in results if result["type"] == "timelinelabels"]
    ids, details = {mark.get("id") for mark in marks}, defaultdict(list)
    for result in results:
        if result["type"] in ("choices", "textarea"):
            details[result.get("id") if result.get("id") in ids else None].append(result)
    for mark in marks or [{"value": {}}] * bool(details):
        cells, ranges = {"id": str(mark.get("id", ""))}, mark["value"].get("ranges")
        cells["time_s"] = f"{(float(ranges[0]['start']) - 1) / rate:.6f}" if ranges else ""
        own_label = "+".join(mark["value"].get("timelinelabels", ()))
        unnamed = {} if column_name(own_label).replace("_", "") in ("", "keyframe") else {"label": own_label}
        for detail in details[mark.get("id")] + details[None] * (mark.get("id") is not None):
            name, value = column_name(detail["from_name"]), detail["value"]
            name = "subclasses" if name.startswith("sub") and name != "subject" else name
            is_clear = name in ("outcome", "subclasses", *_TEXTS) or detail["type"] == "textarea"
            (cells if is_clear else unnamed)[name] = "+".join(value.get("choices") or value.get("text") or ())
        # A config of the user's own may call the outcome anything: our words give it away, else it is the last.
        likely = [name for name, text in unnamed.items() if column_name(text) in _OUTCOMES] or list(unnamed)[-1:]
        if likely and "outcome" not in cells:
            cells["outcome"] = unnamed.pop(likely[0])
        yield unnamed | cells
