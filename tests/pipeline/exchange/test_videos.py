from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.errors import SidelineError
from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.paper_names import attempt_rows, check_template, stem_for
from pipeline.exchange.paper_set import export_paper_set
from pipeline.exchange.reading import Translation, preview
from pipeline.exchange.reel import export_reel
from pipeline.media.reader import read_picture
from pipeline.media.sound import read_sound
from pipeline.progress import Progress
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import mark, said
from tests.support.videos import SOUND_RATE, number_in, onsets_s
from widgets.overlay_painting import with_overlays


def add_paper_set(project, folder):
    imported = add_clips(project, folder, link=True).recordings
    plan = preview(project, [folder], Translation(template=DEFAULT_TEMPLATE), imported).plan
    project.attempts.apply(plan.changes, "Import", "tester")
    return plan


def key_pictures(project):
    return [number_in(read_picture(project.recordings.source(a.recording), a.key_frame)) for a in attempts_of(project)]


def test_the_papers_set_comes_back_with_its_pictures_sound_names_and_day(original, project, tmp_path):
    export_paper_set(original.root, DEFAULT_TEMPLATE, tmp_path / "set", Progress())
    assert {path.parent for path in tmp_path.rglob("*.mp4")} == {tmp_path / "set"}
    assert add_paper_set(project, tmp_path / "set").problems == []
    kept = "outcome", "subclasses", "athlete", "location"
    assert (key_pictures(project), said(project, *kept)) == (key_pictures(original), said(original, *kept))
    clicked = attempts_of(project)[2]
    sound = read_sound(project.recordings.source(clicked.recording), 0, 2, SOUND_RATE)
    assert onsets_s(sound, SOUND_RATE) == pytest.approx([clicked.key_time_s], abs=0.003)


def test_a_simulated_recording_comes_back_simulated_and_from_its_day(takes, tmp_path):
    first = takes.recordings.named("take0.mp4")
    takes.database.rows("UPDATE recordings SET simulated = 1, session = '2024-03-09' WHERE id = ?", first.id)
    for name in ("take0.mp4", "take1.mp4"):
        mark(takes, name, 10)
    export_paper_set(takes.root, DEFAULT_TEMPLATE, tmp_path / "set", Progress())
    add_clips(takes, tmp_path / "set")
    real, simulated = list(takes.recordings.by_id.values())[2:]
    assert (real.simulated, simulated.simulated, simulated.session, simulated.frames) == (False, True, "2024-03-09", 90)


@given(
    texts=st.tuples(*[st.text("_-. %2F/\\:*é李+a", max_size=6)] * 2),
    template=st.sampled_from([DEFAULT_TEMPLATE, "{player} - {location}-{class}.{key_frame}"]),
)
def test_any_name_survives_a_file_name_and_stays_in_its_folder(texts, template):
    attempt = Attempt("", outcome=Outcome.BAD_THROW, athlete=texts[0], location=texts[1])
    video = Path("set", stem_for(template, "rig", 12, attempt) + ".mp4")
    [row] = attempt_rows([video], template, [])
    assert (video.parent.name, row["athlete"], row["location"], row["key_frame"]) == ("set", *texts, "12")


def test_a_name_that_does_not_fit_is_reported():
    assert attempt_rows([Path("IMG_0001.MOV")], DEFAULT_TEMPLATE, problems := []) == []
    assert "IMG_0001.MOV does not fit" in problems[0][1]


@pytest.mark.parametrize("template", ["{class}", "{key_frame}{class}", "../{key_frame}", "{key_frame}_{team}"])
def test_a_template_that_could_not_be_read_back_is_refused(template):
    with pytest.raises(SidelineError, match="A template needs"):
        check_template(template)


def test_a_reel_shows_each_attempt_in_turn_with_its_sound(takes, tmp_path):
    ids = [mark(takes, "take1.mp4", 50).id, mark(takes, "take0.mp4", 30).id]
    export_reel(takes.root, ids, with_overlays, tmp_path / "reel.mp4", Progress())
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        numbers = [number_in(frame.to_ndarray(format="rgb24")[:, 40:-40]) for frame in reel.decode(video=0)]
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in reel.decode(audio=0)])
    assert numbers == [*range(140, 166), *range(20, 46)]
    assert onsets_s(sound, SOUND_RATE) == pytest.approx([1, 3.6], abs=0.01)
