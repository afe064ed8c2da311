import json
import zipfile

import pytest

from pipeline.catch.passes import Pass
from pipeline.errors import FileError
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import ODD_NAMES, bundle, mark, merge, said
from tests.support.videos import clicks, make_video, write_wav


def described(project):
    recordings = project.recordings.by_id.values()
    return [(r.id, r.name, r.frames, r.duration_s, r.has_sound, r.session, r.simulated) for r in recordings]


def rewritten(path, change, members=()):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(contents["bundle.json"]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (contents | {"bundle.json": json.dumps(manifest)} | dict(members)).items():
            archive.writestr(name, data)
    return path


def test_a_bundle_carries_recordings_sound_labels_and_pass_settings(ours, theirs, tmp_path):
    write_wav(tmp_path / "rig.wav", clicks([0.1], 1))
    add_clips(ours, make_video(tmp_path / "rig.mp4", 10))
    for frame, name in enumerate(ODD_NAMES):
        mark(ours, "rig.mp4", frame, athlete=name, subclasses=("dive",), thrown=Pass(name, quadrant="low left"))
    assert str(merge(theirs, bundle(ours))) == "4 recordings copied, 7 attempts added, 0 filled in, 0 conflicts"
    assert attempts_of(theirs) == attempts_of(ours)
    assert described(theirs) == described(ours)


def test_a_part_without_labels_holds_neither_them_nor_other_recordings(ours, theirs):
    chosen = [mark(ours, "take0.mp4", 10, athlete="secret"), *(mark(ours, "take1.mp4", n) for n in (10, 50))]
    mark(ours, "take2.mp4", 10)
    merge(theirs, bundle(ours, [attempt.id for attempt in chosen], labels=False))
    assert [recording.name for recording in theirs.recordings.by_id.values()] == ["take0.mp4", "take1.mp4"]
    assert said(theirs, "id", "key_frame", "outcome", "athlete", "author") == [(chosen[0].id, None, None, "", "")]


def test_a_bundle_without_videos_names_those_that_the_receiver_lacks(ours, theirs, practice):
    add_clips(theirs, practice / "take0.mp4", practice / "take1.mp4")
    kept, _ = mark(ours, "take0.mp4", 10), mark(ours, "take2.mp4", 10)
    assert merge(theirs, bundle(ours, media=False)).problems == ["take2.mp4: is in neither the project nor the bundle"]
    assert attempts_of(theirs) == [kept]


@pytest.mark.parametrize("name", ["../../out.mp4", "..\\..\\out.mp4", "{}/out.mp4", "../project.db", "a.take", ".."])
def test_a_bundle_writes_only_videos_and_only_inside_media(ours, theirs, tmp_path, name):
    name = name.format(tmp_path)
    path = rewritten(bundle(ours), lambda m: m["recordings"][0].update(name=name, path=name), {name: b"x"})
    before = set(tmp_path.parent.glob("*")) | set(tmp_path.rglob("*"))
    merge(theirs, path)
    written = (set(tmp_path.parent.glob("*")) | set(tmp_path.rglob("*"))) - before - {theirs.root / "media"}
    assert [(path.parent, path.suffix) for path in written] == [(theirs.root / "media", ".mp4")] * 3


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["recordings"][0].update(id="../../x"),
        lambda manifest: manifest["recordings"][0].update(session="Monday"),
        lambda manifest: manifest["attempts"][0].update(key_frame="ten"),
        lambda manifest: manifest["attempts"][0].update(key_time_s=float("nan")),
        lambda manifest: manifest["attempts"][0].update(athlete=7),
        lambda manifest: manifest["attempts"][0].update(thrown={"distance_m": "far"}),
        lambda manifest: manifest.pop("attempts"),
    ],
)
def test_a_damaged_bundle_is_refused_whole(ours, theirs, change):
    mark(ours, "take0.mp4", 10)
    with pytest.raises(FileError, match="is damaged"):
        merge(theirs, rewritten(bundle(ours), change))
    assert theirs.recordings.by_id == {}


def test_a_member_that_is_no_video_is_reported_and_leaves_no_file(ours, theirs):
    members = {f"media/{ours.recordings.named('take0.mp4').id}": b"text"}
    assert merge(theirs, rewritten(bundle(ours), len, members)).problems == ["take0.mp4: is not a video"]
    assert sorted(path.name for path in (theirs.root / "media").iterdir()) == ["take1.mp4", "take2.mp4"]
