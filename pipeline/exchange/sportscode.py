"""Sportscode XML: its instances, and attempts as instances."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse

from pipeline.catch.attempts import WINDOW_AFTER_S, WINDOW_BEFORE_S, Attempt, Recording
from pipeline.catch.label_sheet import TEXT_COLUMNS
from pipeline.errors import FileError
from pipeline.exchange.marks import UNLABELLED
from pipeline.files import replacing
from pipeline.tables import Row, check_size, column_name
from pipeline.texts import xml_text

_KEY_SHARE = WINDOW_BEFORE_S / (WINDOW_BEFORE_S + WINDOW_AFTER_S)
_LABEL_COLUMNS = {"": "label", **{name: f"{name}_label" for name in ("outcome", "id", "time_s", "key_frame")}}
"""Groups that would pass for the instance's own code, id or time. The user can still choose them."""


@dataclass(frozen=True)
class Instance:
    start_s: float
    end_s: float
    code: str
    labels: list[tuple[str, str]]
    """Group and text."""

    def texts(self, group: str) -> list[str]:
        return [text for name, text in self.labels if column_name(name) == group]

    def text(self, group: str) -> str:
        return next(iter(self.texts(group)), "")


def read_instances(path: Path) -> list[Instance]:
    check_size(path)
    try:
        root = parse(path).getroot()
    except DefusedXmlException:
        raise FileError(path, "declares XML entities, which are never expanded") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FileError(path, f"is not well-formed XML ({error})") from None
    if root is None or (listed := root.find("ALL_INSTANCES")) is None:
        raise FileError(path, "is not Sportscode XML: it has no ALL_INSTANCES")
    instances = []
    for number, node in enumerate(listed.iterfind("instance"), start=1):
        try:
            start_s, end_s = (float(node.findtext(name, "").replace(",", ".")) for name in ("start", "end"))
            if not -1e6 < start_s <= end_s < 1e6:
                raise ValueError
        except ValueError:
            raise FileError(path, f"instance {number} needs a start and a later end, in seconds") from None
        labels = [
            (each.findtext("group", "").strip(), each.findtext("text", "").strip()) for each in node.iterfind("label")
        ]
        instances.append(Instance(start_s, end_s, node.findtext("code", "").strip(), labels))
    return instances


def write_instances(path: Path, instances: Iterable[Instance]) -> None:
    """As text, since building a tree of elements takes several times as long."""
    escaped = cache(lambda text: escape(xml_text(text)))
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<file>", "  <ALL_INSTANCES>"]
    for number, each in enumerate(instances, start=1):
        lines.append(
            f"    <instance>\n      <ID>{number}</ID>\n      <start>{each.start_s:.6f}</start>\n"
            f"      <end>{each.end_s:.6f}</end>\n      <code>{escaped(each.code)}</code>"
        )
        lines += [
            f"      <label><group>{escaped(group)}</group><text>{escaped(text)}</text></label>"
            for group, text in each.labels
            if text
        ]
        lines.append("    </instance>")
    with replacing(path) as partial:
        partial.write_text("\n".join([*lines, "  </ALL_INSTANCES>", "</file>", ""]), encoding="utf-8")


def attempt_instance(recording: Recording, attempt: Attempt) -> Instance:
    """It spans the window. The key frame's own time is a label, since a window is cut at the video's ends."""
    time_s = attempt.key_time_s or 0
    labels = [("file", recording.name), ("attempt_id", attempt.id), ("key_time_s", f"{time_s:.6f}")]
    labels += [("subclass", name) for name in attempt.subclasses]
    labels += [(name, getattr(attempt, name)) for name in TEXT_COLUMNS]
    labels += [
        ("annotator", attempt.author),
        ("flag", "1" * attempt.flagged),
        ("simulated", "yes" * recording.simulated),
    ]
    end_s = min(time_s + WINDOW_AFTER_S, recording.duration_s)
    return Instance(max(time_s - WINDOW_BEFORE_S, 0), end_s, attempt.outcome or UNLABELLED, labels)


def attempt_rows(instances: list[Instance]) -> list[Row]:
    """An instance without a key time of its own inside it gets one a quarter of the way in, as in our window."""
    rows = []
    for number, each in enumerate(instances, start=1):
        cells = {_LABEL_COLUMNS.get(name := column_name(group), name): text for group, text in each.labels}
        try:
            time_s = float(each.text("key_time_s"))
        except ValueError:
            time_s = -1e9
        if not each.start_s <= time_s <= each.end_s:
            time_s = max(each.start_s + (each.end_s - each.start_s) * _KEY_SHARE, 0)
        cells |= {"time_s": f"{time_s:.6f}", "outcome": each.code, "id": each.text("attempt_id")}
        cells["subclasses"] = "+".join(each.texts("subclass") + each.texts("subclasses"))
        rows.append(Row(number, cells, False))
    return rows
