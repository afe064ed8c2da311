"""The project's cache remembers which periods show the same play, since a season's search takes seconds."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pipeline.files import digest, replacing
from pipeline.soccer.shared_play import Link

_FOLDER = "shared-play-1"
"""The number changes with the way that overlaps are found."""


class LinkCache:
    """This holds the links among one set of match files. If any is added, removed or touched, it holds none."""

    def __init__(self, project_root: Path, match_files: Sequence[Path]) -> None:
        self._path = project_root / "cache" / _FOLDER / f"{digest(*map(_state, match_files))}.json"

    def get(self) -> list[Link] | None:
        try:
            return [Link(**values) for values in json.loads(self._path.read_bytes())]
        except (OSError, ValueError, TypeError):
            return None

    def put(self, links: Sequence[Link]) -> None:
        with suppress(OSError), replacing(self._path) as partial:  # the project may be on a read-only disk
            partial.write_text(json.dumps([link._asdict() for link in links]), encoding="utf-8")


def _state(path: Path) -> str:
    """A match's file is named for its content, and the rest tells whether it has been written since."""
    try:
        status = path.stat()
    except OSError:
        return f"{path.name} is missing"
    return f"{path.name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
