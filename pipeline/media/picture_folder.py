"""A folder of numbered pictures, as high-speed cameras write them, is recognised and turned into one video."""

import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from pathlib import Path

import numpy as np

from pipeline.errors import FileError, SidelineError
from pipeline.files import replacing
from pipeline.media.container import media_errors
from pipeline.media.probe import MAX_PIXELS
from pipeline.media.writer import Film, centred
from pipeline.progress import Progress
from pipeline.texts import counted, folded

PICTURE_SUFFIXES = frozenset((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp"))
LOWEST_RATE, HIGHEST_RATE = 1, 10_000
_NUMBER = re.compile(r"([0-9]+)")
_LONGEST_GAP_S = 10  # a longer gap in the numbers is another burst, or numbers that are no count


@dataclass(frozen=True)
class PictureFolder:
    """A picture folder holds a run of pictures whose names differ only in their numbers."""

    folder: Path
    pictures: tuple[Path, ...]
    """The pictures are in the order of their numbers."""
    steps: tuple[int, ...]
    """It says how many frame times lie between each picture and the next: 1, unless pictures are missing there."""
    notes: tuple[str, ...]
    """It says what is missing or left out, each to follow "FOLDER: "."""

    @property
    def video_name(self) -> str:
        return f"{self.folder.resolve().name}.mp4"

    @property
    def filmed_on(self) -> date:
        return date.fromtimestamp(self.pictures[0].stat().st_mtime)


def find_pictures(folder: Path) -> PictureFolder | None:
    """Return the longest run of two or more numbered pictures directly in `folder`, judged by names alone."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    runs: defaultdict[tuple[str, ...], list[Path]] = defaultdict(list)
    for path in files:
        if path.suffix.lower() in PICTURE_SUFFIXES and _numbers(path):
            words = _NUMBER.split(folded(path.stem))[::2]
            runs[*words, _kind(path)].append(path)
    longest: list[Path] = max(runs.values(), key=len, default=[])
    pictures = sorted(longest, key=_numbers)
    if len(pictures) < 2:
        return None
    steps = _steps(pictures)
    notes = []
    if gaps := [at for at, step in enumerate(steps) if step > 1]:
        missing = counted(sum(steps) - len(steps), "picture")
        notes.append(f"its numbers skip {missing}, first after {pictures[gaps[0]].name}")
    if others := sorted(set(files) - set(pictures)):
        notes.append(f"{counted(len(others), 'other file')} left out, such as {others[0].name}")
    return PictureFolder(folder, tuple(pictures), steps, tuple(notes))


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in _NUMBER.findall(path.stem)]


def _kind(path: Path) -> str:
    suffix = path.suffix.lower()
    return {".jpeg": ".jpg", ".tiff": ".tif"}.get(suffix, suffix)


def _steps(pictures: list[Path]) -> tuple[int, ...]:
    """Where one number counts the pictures, whether in ones or in fives, a larger step in it is a gap."""
    in_a_row = (1,) * (len(pictures) - 1)
    counters = [numbers for numbers in zip(*map(_numbers, pictures), strict=True) if len(set(numbers)) > 1]
    if len(counters) != 1:
        return in_a_row
    steps = [after - before for before, after in pairwise(counters[0])]
    least = min(steps)
    is_count = least > 0 and all(step % least == 0 for step in steps) and steps.count(least) >= len(steps) / 2
    return tuple(step // least for step in steps) if is_count else in_a_row


def write_video(pictures: PictureFolder, rate: float, path: Path, progress: Progress) -> tuple[str, ...]:
    """Write an MP4 file whose frame N is picture N, and return all that the user should know about it.

    The same pictures and rate give the same bytes. A missing picture leaves its time empty, so the rest keep theirs.
    """
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise SidelineError(f"The rate must be from {LOWEST_RATE} to {HIGHEST_RATE:,} pictures a second, not {rate:g}")
    steps = [step if step / rate <= _LONGEST_GAP_S else 1 for step in pictures.steps]
    times_s = np.cumsum([0, *steps]) / rate
    height, width = _read(pictures.pictures[0]).shape[:2]
    resized: list[Path] = []
    with (
        replacing(path) as partial,
        closing(Film(partial, (width, height), rate, with_sound=False, as_master=True)) as film,
    ):
        for file, time_s in zip(progress.over(pictures.pictures, "Joining picture"), times_s.tolist(), strict=True):
            picture = _read(file)
            if picture.shape[:2] != (height, width):
                resized.append(file)
                picture = _fitted(picture, width, height)
            film.add_picture(time_s, picture)
    if not resized:
        return pictures.notes
    others = f"{counted(len(resized), 'picture')} of another size, such as {resized[0].name},"
    return (*pictures.notes, f"{others} fitted to {width}×{height}")


def _read(path: Path) -> np.ndarray:
    """Return (height, width, 3) RGB bytes, upright by the picture's EXIF tag."""
    import cv2

    with media_errors(path):
        data = np.fromfile(path, np.uint8)
    try:
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise FileError(path, "is not a picture that can be read; replace it or take it out of the folder")
    height, width = picture.shape[:2]
    if width * height > MAX_PIXELS:
        raise FileError(path, f"is {width}×{height}; the limit is 8K")
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)


def _fitted(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    """Scale the picture to fit, with its shape kept, and put it in the middle of a black one."""
    import cv2

    scale = min(width / picture.shape[1], height / picture.shape[0])
    size = max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)
    return centred(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), (width, height))
