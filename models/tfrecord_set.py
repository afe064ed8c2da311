"""The training set is exported as TFRecord files. Only a job's process imports this, since it loads TensorFlow."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import numpy as np
import tensorflow as tf

from models.training_set import PARTS, TrainingSet
from pipeline.exchange.written import Written
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.store.project import Project


def _feature(value: np.ndarray | str | int) -> tf.train.Feature:
    if isinstance(value, int):
        return tf.train.Feature(int64_list=tf.train.Int64List(value=[value]))
    data = value.encode() if isinstance(value, str) else value.tobytes()
    return tf.train.Feature(bytes_list=tf.train.BytesList(value=[data]))


def export_tfrecord(root: Path, folder: Path, progress: Progress) -> Written:
    """Write a file for each part of the split, in `folder`."""
    with Project(root, writable=False) as project, ExitStack() as files:
        training_set = TrainingSet(project, progress)
        paths = {part: files.enter_context(replacing(folder / f"{part}.tfrecord")) for part in PARTS}
        writers = {part: files.enter_context(tf.io.TFRecordWriter(str(path))) for part, path in paths.items()}
        for record in training_set.records():
            features = tf.train.Features(feature={name: _feature(value) for name, value in asdict(record).items()})
            writers[record.split].write(tf.train.Example(features=features).SerializeToString())
    return training_set.written
