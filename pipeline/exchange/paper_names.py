"""In the catch paper's data set, an attempt's labels are in the name of its video. This writes and reads such names."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from pipeline.catch.attempts import Attempt
from pipeline.errors import SidelineError
from pipeline.exchange.marks import UNLABELLED
from pipeline.sheets.label_sheet import LabelRow

_COLUMNS = {
    "rig": "rig",
    "key_frame": "key_frame",
    "class": "outcome",
    "subclass": "subclasses",
    "location": "location",
    "player": "athlete",
}


def _split(template: str) -> tuple[list[str], list[str]]:
    """Return the text around its fields, and the fields."""
    parts = re.split(r"\{(\w+)\}", template)
    between, fields = parts[::2], parts[1::2]
    if set(fields) - set(_COLUMNS) or "key_frame" not in fields or len(set(fields)) < len(fields):
        raise SidelineError(f"A template needs {{key_frame}}, and takes each of {', '.join(_COLUMNS)} once at most")
    if not all(between[1:-1]) or re.search(r'[<>:"/\\|?*%{}]', "".join(between)):
        raise SidelineError("A template needs a separator between its fields, of signs that a file's name can hold")
    return between, fields


def check_template(template: str) -> None:
    _split(template)


def stem_for(template: str, rig: str, key_frame: int, attempt: Attempt) -> str:
    """Separators and signs that a name cannot hold are written as %XX, so any text comes back unchanged."""
    between, fields = _split(template)
    unsafe = '<>:"/\\|?*%.' + "".join(text[:1] for text in between[1:])
    values = {"rig": rig, "key_frame": str(key_frame), "class": (attempt.outcome or UNLABELLED).replace("_", "-")}
    values |= {"subclass": "+".join(attempt.subclasses), "location": attempt.location, "player": attempt.athlete}

    def escaped(text: str) -> str:
        return "".join(_percent_encoded(sign) if sign in unsafe or sign < " " else sign for sign in text)

    return between[0] + "".join(escaped(values[name]) + text for name, text in zip(fields, between[1:], strict=True))


def _percent_encoded(sign: str) -> str:
    return "".join(f"%{byte:02X}" for byte in sign.encode())


def attempt_rows(videos: Sequence[Path], template: str, problems: list[tuple[int, str]]) -> list[LabelRow]:
    between, fields = _split(template)
    barred = re.escape("".join(text[:1] for text in between[1:])) or "/"
    digits, any_text = "[0-9]+", f"[^{barred}]*"
    groups = (f"(?P<{name}>{digits if name == 'key_frame' else any_text})" for name in fields)
    pattern = re.escape(between[0]) + "".join(
        group + re.escape(text) for group, text in zip(groups, between[1:], strict=True)
    )
    rows = []
    for number, video in enumerate(videos, start=1):
        if found := re.fullmatch(pattern, video.stem, re.IGNORECASE):
            cells = {_COLUMNS[name]: unquote(text) for name, text in found.groupdict().items()}
            rows.append(LabelRow(number, cells | {"file": video.as_posix()}, False))
        else:
            problems.append((number, f"{video.name} does not fit the template {template}"))
    return rows
