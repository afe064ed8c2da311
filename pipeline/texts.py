"""These functions compare and clean users' text, and word counts, lists and times."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime


def folded(text: str) -> str:
    """Return the form in which names compare equal across letter case and across systems' accents."""
    return unicodedata.normalize("NFC", text).strip().casefold()


def distinct(texts: Iterable[str]) -> list[str]:
    """Return the texts trimmed, without the empty and the repeated ones."""
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))


def xml_text(text: str) -> str:
    """Replace the control characters that XML cannot hold with spaces."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def counted(count: int, noun: str) -> str:
    """Put a count before its noun, as in `1 attempt` or `2,276 attempts`."""
    if count == 1:
        return f"{count:,} {noun}"
    ending = "es" if noun.endswith(("ch", "s")) else "s"
    return f"{count:,} {noun}{ending}"


def first_few(lines: Sequence[str], most: int) -> str:
    rest = [f"…and {len(lines) - most:,} more."] if len(lines) > most else []
    return "\n".join([*lines[:most], *rest])


def now_text() -> str:
    """Return the present time in the form in which times are stored."""
    return datetime.now(UTC).isoformat(timespec="seconds")
