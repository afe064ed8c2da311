import errno
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from pipeline.catch.attempts import Outcome
from pipeline.media.reader import read_picture
from pipeline.media.sound import read_sound
from pipeline.rig.early_labels import EarlyLabel, early_labels, set_early_label
from pipeline.rig.feed import Feed
from pipeline.rig.setup import CameraSetup, RigSetup
from pipeline.rig.simulator.rig import SimulatedRig
from pipeline.rig.take_files import SoundFile, VideoFile
from pipeline.rig.take_writer import TakeOrder, TakeWriter
from pipeline.rig.takes import PendingTake, count_drops, finish_take, recover_takes, unfiled_takes
from tests.support.rigs import LOB, until, written_take
from tests.support.videos import SOUND_RATE, clicks, number_in, onsets_s


def test_lost_pictures_and_sound_leave_gaps_and_are_counted(project):
    path = written_take(project.root, [*range(20), *range(27, 120)])
    with closing(SoundFile(path.with_suffix(".wav"), SOUND_RATE)) as sound:
        for n, block in enumerate(clicks([0.35, 1.65], 2.2).reshape(-1, 480)):
            if not 50 < n < 90:
                sound.add(block, n / 100 - 0.15)
    (take := finish_take(path, PendingTake())).store(project)
    recording, source = take.clip.recording, project.recordings.source(take.attempt.recording)
    assert (recording.frames, recording.dropped_frames, recording.duration_s) == (113, 7, pytest.approx(2, abs=0.02))
    assert (number_in(read_picture(source, 20)), source.index.times_s[20]) == (27, pytest.approx(27 / 60))
    assert onsets_s(read_sound(source, 0, 2, SOUND_RATE), SOUND_RATE) == pytest.approx([0.2, 1.5], abs=0.001)


def test_a_late_frame_is_not_a_lost_one():
    times_s = np.arange(60) / 60
    times_s[30] += 0.015
    assert count_drops(times_s) == 0


@pytest.mark.parametrize("share", [0.45, 0.7, 0.95])
def test_a_take_cut_off_anywhere_is_recovered_once_with_its_details(project, share):
    path = written_take(project.root, range(120), PendingTake(LOB, "A", "North field"))
    path.write_bytes(path.read_bytes()[: round(share * path.stat().st_size)])
    assert (recover_takes(project), recover_takes(project)) == (1, 0)
    [attempt] = project.attempts.by_id.values()
    assert (attempt.athlete, attempt.location, attempt.thrown, attempt.flagged) == ("A", "North field", LOB, True)
    source = project.recordings.source(attempt.recording)
    last = len(source.index) - 1
    assert number_in(read_picture(source, last)) == last > 120 * share - 30


def test_a_damaged_take_file_or_an_empty_take_does_not_hold_up_the_others(project):
    written_take(project.root, range(30)).write_bytes(b"")
    (kept := written_take(project.root, range(40))).with_suffix(".take").write_text("{")
    written_take(project.root, range(50))
    assert recover_takes(project) == 1
    assert kept.exists()


def test_a_disk_that_fills_during_a_take_is_named_and_the_start_is_kept(project, monkeypatch):
    def add(self, picture, time_s, add=VideoFile.add):
        if time_s > 0.5:
            raise OSError(errno.ENOSPC, "No space left on device")
        add(self, picture, time_s)

    monkeypatch.setattr(VideoFile, "add", add)
    setup, results = RigSetup(CameraSetup("", 160, 128, 30)), []
    with closing(Feed("camera", SimulatedRig(setup).read_camera, 1)) as feed:
        now_s = time.monotonic()
        TakeWriter(
            project.root, setup, TakeOrder(PendingTake(), now_s, now_s, now_s + 5), [feed], results.append
        ).start()
        [failed] = until(lambda: results)
    assert failed.cause == "The take could not be written: No space left on device"
    assert failed.kept.attempt.flagged and failed.kept.clip.recording.frames > 5


def test_a_take_is_named_by_its_time_alone(project):
    take = finish_take(written_take(project.root, range(9)), replace(PendingTake(), athlete="Receiver"))
    assert take.clip.recording.name.startswith(time.strftime("%Y-")) and "Receiver" not in take.clip.recording.path


def test_unfiled_takes_are_listed_with_their_athlete_even_if_too_short_to_recover(project, caplog):
    empty = written_take(project.root, range(30), PendingTake(athlete="Kim"))
    empty.write_bytes(b"")
    empty.with_suffix(".wav").touch()
    whole = written_take(project.root, range(30), PendingTake(athlete="Ada"))
    files = {take.pending.athlete: take.files for take in unfiled_takes(project)}
    assert files["Ada"] == [whole, whole.with_suffix(".take")]
    assert recover_takes(project) == 1
    [left] = unfiled_takes(project)
    assert (left.pending.athlete, [path.suffix for path in left.files]) == ("Kim", [".mp4", ".wav", ".take"])
    assert empty.name in caplog.text and "Kim" not in caplog.text


def test_a_label_given_during_a_take_is_there_when_the_take_is_recovered(project):
    written_take(project.root, range(30), pending := PendingTake())
    set_early_label(project, pending.attempt_id, EarlyLabel(Outcome.DROP, author="Coach"))
    set_early_label(project, "a take that never began", EarlyLabel(Outcome.CATCH))
    recover_takes(project)
    [attempt] = project.attempts.by_id.values()
    assert (attempt.outcome, attempt.author, early_labels(project)) == (Outcome.DROP, "Coach", {})
