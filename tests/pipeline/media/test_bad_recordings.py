import av
import pytest

from pipeline.errors import SidelineError
from pipeline.exchange.reel import export_reel
from pipeline.progress import Progress
from tests.support.awkward import damage, make_part
from tests.support.projects import add_clips
from tests.support.teams import mark
from tests.support.throws import add_suggestions
from tests.support.videos import clicks, write_wav
from widgets.overlay_painting import with_overlays

BAD = ["missing.mp4", "shorter.mp4", "blank.mp4", "spoiled.mp4", "bad-wav.mp4"]


@pytest.fixture
def spoiled(project, tmp_path):
    """A project in which only good.mp4 is still as it was imported."""
    folder = tmp_path / "clips"
    folder.mkdir()
    for number, name in enumerate([*BAD, "good.mp4"]):
        make_part(folder / name, 100 * number)
    write_wav(folder / "bad-wav.wav", clicks([3], 4))
    add_clips(project, folder, link=True)
    (folder / "missing.mp4").unlink()
    (folder / "shorter.mp4").write_bytes(b"short")
    (folder / "blank.mp4").write_bytes(bytes((folder / "blank.mp4").stat().st_size))
    for packet in range(99, 74, -1):
        damage(folder / "spoiled.mp4", "video", packet)
    (folder / "bad-wav.wav").write_bytes(b"not sound")
    return project


def named(problems):
    return sorted(problem.partition(".")[0] + ".mp4" for problem in problems)


def test_suggest_names_each_bad_recording_and_goes_on(spoiled):
    report = add_suggestions(spoiled, contacts=True)
    assert (report.found, named(report.problems)) == (1, sorted(BAD))


def test_a_reel_names_each_bad_recording_and_keeps_the_rest_in_step(spoiled, tmp_path):
    ids = [mark(spoiled, name, 95).id for name in [*BAD, "good.mp4"]]
    written = export_reel(spoiled.root, ids, with_overlays, tmp_path / "reel.mp4", Progress())
    assert (str(written), named(written.passed_over)) == ("A reel of 1 attempt", sorted(BAD))
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        video, sound = (float(track.duration * track.time_base) for track in reel.streams)
    assert video == pytest.approx(sound, abs=0.05)
    with pytest.raises(SidelineError, match="nothing could be read"):
        export_reel(spoiled.root, ids[:3], with_overlays, tmp_path / "none.mp4", Progress())
    assert not (tmp_path / "none.mp4").exists()
