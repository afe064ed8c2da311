import pytest

from pipeline.files import PARTIAL_PREFIX
from pipeline.rig import growing_take
from pipeline.rig.growing_take import GrowingTake
from pipeline.rig.simulator.takes import simulate_take
from pipeline.rig.takes import PendingTake
from tests.support.throws import CAMERA, SHORT


@pytest.fixture
def half_written(tmp_path, monkeypatch):
    """Cut in the middle of a fragment, beside a pending that is still being written."""
    monkeypatch.setattr(growing_take, "_PATIENCE_S", 0.05)
    video = tmp_path / simulate_take(tmp_path, 0, CAMERA, SHORT).take.clip.recording.path
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    PendingTake(SHORT, attempt_id="wanted").write(video)
    video.with_name(f"{PARTIAL_PREFIX}next.take").touch()
    return GrowingTake.find(tmp_path, "wanted")


def test_the_copy_is_whole_fragments_and_the_take_is_left_as_it_was(half_written, tmp_path):
    before = half_written.video.read_bytes()
    source, size = next(half_written.copies(tmp_path))
    assert size == (CAMERA.width, CAMERA.height)
    assert 1 < source.index.duration_s < 2 and source.sound and half_written.video.read_bytes() == before


def test_a_take_that_stalls_or_is_filed_or_never_begins_is_given_up(half_written, tmp_path):
    assert len(list(half_written.copies(tmp_path))) == 1
    assert GrowingTake.find(tmp_path, "another") is None
    half_written.video.with_suffix(".take").unlink()
    assert not list(half_written.copies(tmp_path))
