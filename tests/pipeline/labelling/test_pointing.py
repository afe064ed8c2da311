from dataclasses import replace

import numpy as np
import pytest

from app.operations.editor import Editor, Observer
from app.operations.suggestions import correct_ball
from pipeline.catch.attempts import BallMark
from pipeline.catch.throws import Fate, Throw
from pipeline.exchange.reel import export_reel
from pipeline.labelling.drawing import athlete_framing
from pipeline.labelling.pointing import correction_for
from pipeline.media.index import Source
from pipeline.media.probe import probe_video
from pipeline.media.reader import read_picture
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.vision.tracks import Track
from tests.support.projects import attempts_of
from tests.support.sightings import PLACE, offer, still_recordings, throw_to
from tests.support.teams import mark
from tests.support.throws import add_suggestions
from widgets.overlay_painting import with_overlays


@pytest.fixture
def project(tmp_path_factory):
    with Project(still_recordings(tmp_path_factory)) as opened:
        yield opened


def click(project, name, watched, frame, throw, place=(40, 30)):
    recording = project.recordings.named(name)
    attempts = [attempt for attempt in attempts_of(project) if attempt.recording == recording.id]
    return correction_for(project, recording, attempts, watched, BallMark(frame, *place), throw)


def suggested(project, name, *throws):
    offer(project, project.recordings.named(name).id, *throws)
    return attempts_of(project)


def test_a_click_in_flight_corrects_key_frame_and_tracks_and_one_undo_takes_both_back(project):
    class Remembering(Observer):
        def remember(self, edit):
            edits.append(edit)

    edits = []
    [attempt] = suggested(project, "short.mp4", throw_to(15))
    correct_ball(Editor(project, Remembering()), click(project, "short.mp4", attempt, 46, throw_to(50, fate=Fate.LOST)))
    [after], [edit] = attempts_of(project), edits
    assert (after.key_frame, after.ball, after.outcome) == (50, (46, 40, 30), None)
    assert project.sightings.standing(after).fate is Fate.LOST and project.sightings.ball_place(after) == PLACE
    assert add_suggestions(project, "short.mp4").followed == 0
    edit.undo()
    assert attempts_of(project) == [attempt] and project.sightings.standing(attempt).fate is Fate.HELD
    assert project.tracks.of_attempt(attempt.id)[0].track.span[-1] == 15


def test_a_click_through_which_nothing_flies_changes_nothing_but_for_a_likely_ball_at_the_key_frame(project):
    attempt = mark(project, "short.mp4", 30)
    nothing = Throw(30, strength=1)
    assert click(project, "short.mp4", attempt, 28, replace(nothing, frame=28)) is None
    correct_ball(Editor(project), click(project, "short.mp4", attempt, 30, nothing))
    [attempt], seen = attempts_of(project), replace(nothing, athlete=throw_to(30).athlete)
    assert (attempt.key_frame, project.sightings.ball_place(attempt)) == (30, (40, 30))
    assert click(project, "short.mp4", attempt, 30, seen, place=(150, 90)) is None
    assert click(project, "short.mp4", attempt, 30, seen, place=PLACE).change.after.ball.place == PLACE


def test_a_click_in_a_confirmed_key_frame_never_moves_it(project):
    attempt = mark(project, "short.mp4", 30)
    assert click(project, "short.mp4", attempt, 30, throw_to(34)).change.after.key_frame == 30


def test_in_a_long_recording_a_click_goes_to_the_throws_own_attempt_or_makes_one(project):
    labelled = mark(project, "long.mp4", 30, athlete="Ann")
    _, waiting = suggested(project, "long.mp4", throw_to(120))
    assert click(project, "long.mp4", labelled, 120, throw_to(125)).change.before == waiting
    assert click(project, "long.mp4", waiting, 145, throw_to(150)).change.before == waiting
    new = click(project, "long.mp4", labelled, 55, throw_to(60)).change
    assert (new.before, new.after.key_frame, new.after.athlete, new.after.outcome) == (None, 60, "Ann", None)


def test_the_view_glides_after_an_athlete_whose_box_jitters(project):
    frames = np.arange(60)
    jittery = np.array([(40 + frame + 4 * (-1) ** frame, 50, 14, 36) for frame in frames])
    [attempt] = suggested(project, "short.mp4", replace(throw_to(30), athlete=Track(frames, jittery)))
    across = 160 * athlete_framing(project, attempt).centres[:, 0]
    assert across[20:40] == pytest.approx(40 + frames[20:40], abs=0.5) and np.abs(np.diff(across, 2)).max() < 0.2


def test_a_reel_draws_the_path_where_the_picture_has_it_and_only_if_asked(project, tmp_path):
    [attempt] = suggested(project, "short.mp4", replace(throw_to(12), athlete=None))
    pictures = []
    for tracks in (False, True):
        export_reel(project.root, [attempt.id], with_overlays, reel := tmp_path / f"{tracks}.mp4", Progress(), tracks)
        pictures.append(read_picture(Source(reel, probe_video(reel).index, None), 11).astype(int))
    rows, columns = np.nonzero(np.abs(pictures[1] - pictures[0]).max(axis=2) > 60)
    scale, margin = 720 / 96, (1280 - 1200) / 2
    assert np.median(rows) == pytest.approx(PLACE.y * scale, abs=5)
    assert columns.min() == pytest.approx(margin + 10 * scale, abs=8)
