"""The labelled windows and their split, as HDF5 or TFRecord, for training elsewhere."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from models.catalogue import MODELS
from models.options import complete
from models.splits import single_split
from models.training import trainable
from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import spaced_offsets_s, windows_of
from pipeline.files import check_suffix, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import counted

FRAMES, SIZE = 12, 200
_PARTS = ("train", "validation", "test")


def _records(project: Project, progress: Progress) -> tuple[int, Iterator[dict[str, Any]]]:
    """Split as `catch` splits by default."""
    examples = trainable(project, MODELS["catch"], complete(MODELS["catch"].options, {}))
    [split], rows = single_split(examples, 0), examples.labelled.tolist()
    part_of = {row: name for name in _PARTS for row in getattr(split, name).tolist()}
    windows = windows_of(project, [examples.ids[row] for row in rows], [examples.frames[row] for row in rows])

    def records() -> Iterator[dict[str, Any]]:
        offsets_s = spaced_offsets_s(FRAMES)
        for done, (n, pictures) in enumerate(window_pictures(windows, offsets_s, SIZE, square=True)):
            progress.report(done / len(rows), f"Writing attempt {done + 1} of {len(rows)}")
            attempt = project.attempts.by_id[examples.ids[rows[n]]]
            yield {
                "video": pictures,
                "audio": windows[n].waveform(),
                "label": int(examples.labels[rows[n]]),
                "split": part_of[rows[n]],
                "id": attempt.id,
                "recording": project.recordings.by_id[attempt.recording].name,
                "key_frame": windows[n].key_frame,
                "subclasses": "+".join(attempt.subclasses),
                "simulated": int(examples.simulated),
            }

    return len(rows), records()


def export_hdf5(root: Path, path: Path, progress: Progress) -> str:
    check_suffix(path, ".h5", ".hdf5")
    with Project(root, writable=False) as project, replacing(path) as partial, h5py.File(partial, "w") as file:
        count, records = _records(project, progress)
        for row, record in enumerate(records):
            for name, value in record.items():
                kind = h5py.string_dtype() if isinstance(value, str) else np.asarray(value).dtype
                file.require_dataset(name, (count, *np.shape(value)), kind)[row] = value
    return counted(count, "window")


def export_tfrecord(root: Path, folder: Path, progress: Progress) -> str:
    """A file for each part of the split, in `folder`."""
    with Project(root, writable=False) as project, ExitStack() as files:
        count, records = _records(project, progress)
        import tensorflow as tf

        def feature(value: Any) -> Any:
            if isinstance(value, int):
                return tf.train.Feature(int64_list=tf.train.Int64List(value=[value]))
            data = value.encode() if isinstance(value, str) else value.tobytes()
            return tf.train.Feature(bytes_list=tf.train.BytesList(value=[data]))

        paths = {part: files.enter_context(replacing(folder / f"{part}.tfrecord")) for part in _PARTS}
        writers = {part: files.enter_context(tf.io.TFRecordWriter(str(path))) for part, path in paths.items()}
        for record in records:
            features = tf.train.Features(feature={name: feature(value) for name, value in record.items()})
            writers[record["split"]].write(tf.train.Example(features=features).SerializeToString())
    return counted(count, "window")
