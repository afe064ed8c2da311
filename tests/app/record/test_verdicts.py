from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pipeline.catch.attempts import Outcome
from pipeline.rig.presets import save_presets
from pipeline.rig.setup import SIMULATED, Timing
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Sport
from tests.support.throws import CAMERA, SHORT, forbid_heavy_imports, trained_throws
from tests.support.user import wait_until

UNTRAINED = ("Throw 1 · seems caught", "Throw 1 · seems dropped", "Throw 1 · unsure")


def throw_one(window, root, timing, prepare=lambda user: None):
    with Project(root) as project:
        save_presets(project, [SHORT])
    user = window(root)
    user.press("Ctrl+1")
    user.workspace.connect_rig(replace(SIMULATED, camera=CAMERA, timing=timing))
    session = user.workspace.link.session
    wait_until(lambda: not (session.problem or session.machine.busy or user.workspace.document.verdict_worker.busy), 90)
    prepare(user)
    user.will_answer("Arm")
    user.press("F2")
    wait_until(lambda: session.armed and not session.machine.busy)
    user.press("F5")
    return user, user.workspace.throws, wait_until(lambda: session.newest).attempt_id


def test_a_verdict_comes_while_the_take_is_still_recorded_and_a_key_then_labels_that_take(
    window, tmp_path_factory, monkeypatch
):
    forbid_heavy_imports(monkeypatch)
    user, throws, id_ = throw_one(window, trained_throws(tmp_path_factory), Timing(after_s=20))
    wait_until(lambda: throws.verdict.text() == "Throw 1 · judging…")
    early = wait_until(lambda: throws.log.get(id_).prediction)
    assert id_ not in user.project.attempts.by_id
    assert ("catch" if early.positive else "drop") in throws.verdict.text().lower()
    assert throws.tally.text().splitlines()[0].count("1") == 1
    assert throws.rows.current == id_
    user.press("D")
    user.workspace.connect_rig(None)
    stored = wait_until(lambda: user.project.runs.shown_predictions(Sport.CATCH).get(id_))
    assert (stored.frame, stored.probability) == pytest.approx((early.frame, early.probability), abs=1e-3)
    attempt = user.project.attempts.by_id[id_]
    assert (attempt.outcome, attempt.key_frame) == (Outcome.DROP, stored.frame)


def test_without_a_model_a_label_key_still_takes_the_suggested_frame_and_a_weak_verdict_says_unsure(window, empty):
    user, throws, id_ = throw_one(window, empty, Timing(after_s=0.7))
    suggestion = wait_until(lambda: user.project.suggestions.by_attempt.get(id_))
    assert throws.verdict.text() in UNTRAINED
    assert "untrained" in throws.tally.text() and "Model:" not in throws.tally.text()
    throws.log.hear(id_, Prediction(id_, suggestion.frame, 0.6, Basis.NEW, True), final=True)
    user.press("D")
    attempt = user.project.attempts.by_id[id_]
    assert (attempt.key_frame, attempt.outcome) == (suggestion.frame, Outcome.DROP)
    assert throws.verdict.text() == "Throw 1 · unsure: catch?"
    assert throws.tally.text() == "Model: 0 caught, 0 dropped, 1 unsure\nLabelled: 0 caught, 1 dropped (simulated)"


def test_without_a_model_the_untrained_verdict_comes_while_the_take_is_still_recorded(window, empty):
    user, throws, id_ = throw_one(window, empty, Timing(after_s=20))
    wait_until(lambda: throws.verdict.text() in UNTRAINED)
    assert id_ not in user.project.attempts.by_id


def test_a_take_inherits_the_area_that_was_dragged_on_the_live_picture(window, empty):
    def drag_over_the_lower_right(user):
        live = user.workspace.live
        wait_until(lambda: live.picture is not None)
        user.press("Shift+A")
        QTest.mousePress(live, Qt.MouseButton.LeftButton, pos=live.rect().center())
        QTest.mouseRelease(live, Qt.MouseButton.LeftButton, pos=live.rect().bottomRight())

    user, _, id_ = throw_one(window, empty, Timing(after_s=0.5), drag_over_the_lower_right)
    recording = user.project.recordings.by_id[wait_until(lambda: user.project.attempts.by_id.get(id_)).recording]
    area = user.project.receiver_areas.of(recording.id)
    assert recording.region_of(area) == pytest.approx((0.5, 0.5, 1, 1), abs=0.01)
