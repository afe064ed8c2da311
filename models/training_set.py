"""The labelled windows and their split are offered for training elsewhere, and exported as HDF5."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import h5py
import numpy as np

from models.catalogue import MODELS
from models.catch.cached_windows import computed, readable_windows
from models.examples import Examples, UnreadableError
from models.options import complete
from models.splits import single_split
from models.training import trainable
from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import Window, spaced_offsets_s
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import check_suffix, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import counted

FRAMES, SIZE = 12, 200
PARTS = ("train", "validation", "test")
_CHECKING_SHARE = 0.1


@dataclass(frozen=True)
class WindowRecord:
    """A record is one window, with the fields that both formats hold."""

    video: np.ndarray
    audio: np.ndarray
    label: int
    split: str
    id: str
    recording: str
    key_frame: int
    subclasses: str
    simulated: int


def _pictures_and_sound(windows: Sequence[Window]) -> Iterator[tuple[int, tuple[np.ndarray, np.ndarray]]]:
    for n, pictures in window_pictures(windows, spaced_offsets_s(FRAMES), SIZE, square=True):
        yield n, (pictures, windows[n].waveform())


class TrainingSet:
    """The training set is the project's labelled windows, split as `catch` splits them by default."""

    def __init__(self, project: Project, progress: Progress) -> None:
        spec = MODELS["catch"]
        spec.task.find_copies(project, progress.part(0, _CHECKING_SHARE))
        self._project, self._progress = project, progress.part(_CHECKING_SHARE, 1)
        self._examples: Examples = trainable(project, spec, complete(spec.options, {}))
        [split] = single_split(self._examples, seed=0)
        parts = dict(zip(PARTS, (split.train, split.validation, split.test), strict=True))
        self._part_of = {row: name for name, rows in parts.items() for row in rows.tolist()}
        self._unreadable: dict[int, str] = {}
        self._count = 0

    def records(self) -> Iterator[WindowRecord]:
        """Yield every window that can be read."""
        project, examples, rows = self._project, self._examples, sorted(self._part_of)
        try:
            windows = readable_windows(project, examples, rows)
        except UnreadableError as error:
            self._unreadable |= error.causes
            windows = readable_windows(project, examples, [row for row in rows if row not in error.causes])
        try:
            for row, (video, audio) in computed(_pictures_and_sound, windows, self._progress, "Writing the attempts"):
                attempt = project.attempts.by_id[examples.ids[row]]
                self._count += 1
                yield WindowRecord(
                    video=video,
                    audio=audio,
                    label=int(examples.labels[row]),
                    split=self._part_of[row],
                    id=attempt.id,
                    recording=project.recordings.by_id[attempt.recording].name,
                    key_frame=examples.frames[row],
                    subclasses="+".join(attempt.subclasses),
                    simulated=int(examples.simulated),
                )
        except UnreadableError as error:
            self._unreadable |= error.causes
        if not self._count:
            raise nothing_readable(self.written.passed_over)

    @property
    def written(self) -> Written:
        return Written(counted(self._count, "window"), list(dict.fromkeys(self._unreadable.values())))


def export_hdf5(root: Path, path: Path, progress: Progress) -> Written:
    check_suffix(path, ".h5", ".hdf5")
    with Project(root, writable=False) as project, replacing(path) as partial, h5py.File(partial, "w") as file:
        training_set = TrainingSet(project, progress)
        for record in training_set.records():
            for name, value in asdict(record).items():
                _append(file, name, value)
    return training_set.written


def _append(file: h5py.File, name: str, value: np.ndarray | str | int) -> None:
    """The datasets grow a row at a time, since a damaged window is found only when it is read."""
    if name not in file:
        shape = np.shape(value)
        kind = h5py.string_dtype() if isinstance(value, str) else np.asarray(value).dtype
        file.create_dataset(name, (0, *shape), kind, maxshape=(None, *shape), chunks=(1, *shape) if shape else True)
    dataset = file[name]
    dataset.resize(len(dataset) + 1, axis=0)
    dataset[-1] = value
