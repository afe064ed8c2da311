"""The project's cache remembers what the search for repeated footage has worked out so far."""

import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from pipeline.files import replacing
from pipeline.footage.landmarks import Landmarks

_FOLDER = "footage-1"
"""The number changes with the way that landmarks are made or checked."""
_MOST_FILES = 16

Pair = tuple[str, str]


class FootageMemory:
    """This holds landmarks by stretch and findings by pair. Files are only added, so jobs can share them."""

    def __init__(self, project_root: Path) -> None:
        self._folder = project_root / "cache" / _FOLDER
        self._verdicts = self._folder / "pairs.txt"

    def landmarks(self) -> dict[str, Landmarks]:
        found: dict[str, Landmarks] = {}
        paths = list(self._folder.glob("[!.]*.npz"))
        for path in paths:
            with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as file:
                ends = file["counts"].cumsum()[:-1]
                parts = map(Landmarks, np.split(file["steps"], ends), np.split(file["codes"], ends))
                found |= dict(zip(file["names"].tolist(), parts, strict=True))
        if len(paths) > _MOST_FILES and self.add_landmarks(found):
            for path in paths:
                with suppress(OSError):  # another job has it open, or has merged it too
                    path.unlink()
        return found

    def add_landmarks(self, by_name: Mapping[str, Landmarks]) -> bool:
        """Returns whether they were stored. On a read-only disk they are made again next time."""
        if not by_name:
            return False
        everything, counts = Landmarks.joined(list(by_name.values())), [len(each) for each in by_name.values()]
        with suppress(OSError), replacing(self._folder / f"{uuid.uuid4().hex}.npz") as partial:
            np.savez(partial, names=list(by_name), counts=counts, steps=everything.steps, codes=everything.codes)
            return True
        return False

    def verdicts(self) -> dict[Pair, bool]:
        """Say whether each pair that has been looked at shows the same footage."""
        try:
            lines = [line.split() for line in self._verdicts.read_text("ascii", errors="replace").splitlines()]
        except OSError:
            return {}
        whole = (words for words in lines if len(words) == 3 and words[2] in ("same", "different"))
        return {(first, second): verdict == "same" for first, second, verdict in whole}

    def add_verdict(self, pair: Pair, is_same: bool) -> None:
        with suppress(OSError), self._verdicts.open("a", encoding="ascii") as file:
            file.write(f"\n{pair[0]} {pair[1]} {'same' if is_same else 'different'}")
