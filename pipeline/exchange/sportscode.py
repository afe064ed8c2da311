"""This module reads and writes Sportscode XML, and turns attempts into its instances and back."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse

from pipeline.catch.attempts import TEXT_FIELDS, WINDOW_AFTER_S, WINDOW_BEFORE_S, Attempt, Recording
from pipeline.errors import FileError
from pipeline.exchange.marks import UNLABELLED
from pipeline.files import replacing
from pipeline.sheets.label_sheet import COLUMNS, LabelRow, short_id
from pipeline.tables import check_size, column_name
from pipeline.texts import folded, xml_text

_KEY_SHARE = WINDOW_BEFORE_S / (WINDOW_BEFORE_S + WINDOW_AFTER_S)
_LONGEST_S = 1e6
_LABEL_COLUMNS = {"": "label", "subclass": "subclasses"} | {
    name: f"{name}_label" for name in ("outcome", "id", "time_s", "key_frame")
}
"""The last four would pass for the instance's own code, id or time. The user can still choose them."""
_SINGLE_FIELDS = {*COLUMNS, "attempt_id", "key_time_s"} - {"subclasses", "note"}


def described(group: str, text: str) -> str:
    """Give a label in words, for a note or a tag."""
    return f"{group}: {text}" if group else text


@dataclass(frozen=True)
class Instance:
    """An instance is a stretch of video with a code and any number of labels."""

    start_s: float
    end_s: float
    code: str
    labels: list[tuple[str, str]]
    """Each label is a group and a text."""

    def texts(self, group: str) -> list[str]:
        return [text for name, text in self.labels if column_name(name) == group]

    def text(self, group: str) -> str:
        return next(iter(self.texts(group)), "")

    def labels_outside(self, groups: Collection[str]) -> list[str]:
        """Return, in words, the labels that are in none of these groups."""
        return [described(name, text) for name, text in self.labels if text and column_name(name) not in groups]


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
            if not -_LONGEST_S < start_s <= end_s < _LONGEST_S:
                raise ValueError
        except ValueError:
            raise FileError(path, f"instance {number} needs a start and a later end, in seconds") from None
        labels = [
            (each.findtext("group", "").strip(), each.findtext("text", "").strip()) for each in node.iterfind("label")
        ]
        instances.append(Instance(start_s, end_s, node.findtext("code", "").strip(), labels))
    return instances


def write_instances(path: Path, instances: Iterable[Instance]) -> None:
    """Write them as text, since building a tree of elements takes several times as long."""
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
    labels += [(name, getattr(attempt, name)) for name in TEXT_FIELDS]
    labels += [
        ("annotator", attempt.author),
        ("flag", "1" if attempt.flagged else ""),
        ("simulated", "yes" if recording.simulated else ""),
        ("recording_id", short_id(recording)),
    ]
    start_s, end_s = recording.window_s(time_s)
    return Instance(max(start_s, 0), min(end_s, recording.duration_s), attempt.outcome or UNLABELLED, labels)


def attempt_rows(instances: list[Instance], renamed: Mapping[str, str], subclasses: Collection[str]) -> list[LabelRow]:
    """`renamed` are the columns that the user has given a meaning. `subclasses` are the folded names of known ones."""
    return [
        LabelRow(number, _cells(instance, renamed, subclasses), False)
        for number, instance in enumerate(instances, start=1)
    ]


def _cells(instance: Instance, renamed: Mapping[str, str], subclasses: Collection[str]) -> dict[str, str]:
    """No label is dropped: one that fills none of our fields becomes a subclass, or else a line of the note."""
    cells: dict[str, str] = {}
    names: list[str] = []
    notes: list[str] = []
    for group, text in instance.labels:
        column = _LABEL_COLUMNS.get(column_name(group), column_name(group))
        meaning, is_first = renamed.get(column, column), column not in cells
        cells.setdefault(column, text)
        if not text or not meaning or (is_first and meaning in _SINGLE_FIELDS):
            continue
        if meaning == "note":
            notes.append(text)
        elif meaning in ("subclasses", "label") or folded(text) in subclasses:
            names.append(text)
        else:
            notes.append(described(group, text))
    column_for = {ours: theirs for theirs, ours in renamed.items()}
    return cells | {
        "time_s": f"{_key_time_s(instance):.6f}",
        "outcome": instance.code,
        "id": instance.text("attempt_id"),
        column_for.get("subclasses", "subclasses"): "+".join(names),
        column_for.get("note", "note"): "\n".join(notes),
    }


def _key_time_s(instance: Instance) -> float:
    """An instance without a key time of its own inside it gets one a quarter of the way in, as in our window."""
    with suppress(ValueError):
        if instance.start_s <= (time_s := float(instance.text("key_time_s"))) <= instance.end_s:
            return time_s
    return max(instance.start_s + (instance.end_s - instance.start_s) * _KEY_SHARE, 0)
