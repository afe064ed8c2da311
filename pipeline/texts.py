"""Users' text, and ours about it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime


def folded(text: str) -> str:
    """The form in which names compare equal across letter case and across systems' accents."""
    return unicodedata.normalize("NFC", text).strip().casefold()


def distinct(texts: Iterable[str]) -> list[str]:
    """Trimmed, less the empty and the repeated."""
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))


def xml_text(text: str) -> str:
    """Less the control characters that XML cannot hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def counted(count: int, noun: str) -> str:
    """`1 attempt`, `2,276 attempts`"""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}{'es' if noun.endswith(('ch', 's')) else 's'}"


def first_few(lines: Sequence[str], most: int) -> str:
    rest = [f"…and {len(lines) - most:,} more."] if len(lines) > most else []
    return "\n".join([*lines[:most], *rest])


def now_text() -> str:
    """As times are stored."""
    return datetime.now(UTC).isoformat(timespec="seconds")
