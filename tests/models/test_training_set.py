import h5py
import numpy as np

from models.training_set import export_hdf5
from pipeline.progress import Progress
from pipeline.store.project import Project
from tests.support.videos import onsets_s


def test_both_training_sets_hold_each_window_with_its_label_and_a_split_by_recording(labelled, tmp_path):
    import tensorflow as tf

    from models.tfrecord_set import export_tfrecord

    export_hdf5(labelled, tmp_path / "a.h5", Progress())
    export_tfrecord(labelled, tmp_path / "records", Progress())
    with h5py.File(tmp_path / "a.h5") as file, Project(labelled) as project:
        video, audio, labels = (file[name][()] for name in ("video", "audio", "label"))
        ids, splits, recordings = (file[name].asstr()[()].tolist() for name in ("id", "split", "recording"))
        assert labels.tolist() == [project.attempts.by_id[id_].outcome == "catch" for id_ in ids]
    assert (video.shape, video.dtype, audio.shape) == ((24, 12, 200, 200, 3), np.uint8, (24, 50_000))
    assert np.allclose([onsets_s(wave, 25_000)[0] for wave in audio], 0.5, atol=0.01)
    assert (set(splits), len(set(zip(recordings, splits, strict=True)))) == ({"train", "validation", "test"}, 6)
    found = {}
    for path in (tmp_path / "records").iterdir():
        for record in tf.data.TFRecordDataset(str(path)).as_numpy_iterator():
            features = tf.train.Example.FromString(record).features.feature
            id_, *arrays = (features[name].bytes_list.value[0] for name in ("id", "video", "audio"))
            found[id_.decode()] = (path.stem, features["label"].int64_list.value[0], *arrays)
    assert found == {id_: (splits[n], labels[n], video[n].tobytes(), audio[n].tobytes()) for n, id_ in enumerate(ids)}
