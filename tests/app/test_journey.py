"""From an empty window to a mistaken prediction. It has a process of its own, since other tests load TensorFlow."""

import json
import os
import subprocess
import sys

import pytest

from pipeline.store.project import Project
from tests.support.projects import add_clips, add_sheet, attempts_of
from tests.support.user import click_button, pick, wait_until
from tests.support.videos import number_in


@pytest.fixture
def alone(request):
    """Whether this is the test's own process. If not, the test has just passed in one."""
    if "SIDELINE_TEST_ALONE" in os.environ:
        return True
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", request.node.nodeid]
    environment = os.environ | {"SIDELINE_TEST_ALONE": "1"}
    result = subprocess.run(command, cwd=request.config.rootpath, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    return False


def map_outcomes(dialog):
    for word, meaning in (("hit", "Catch"), ("scratch", "Drop")):
        dialog.outcomes[word].setCurrentText(meaning)
    click_button(dialog, "Import")


@pytest.mark.slow
def test_import_label_train_and_open_a_mistake(alone, window, empty, practice, cli, tmp_path):
    if not alone:
        return
    user = window(empty)
    user.will_answer(pick(tmp_path / "team"))
    user.press("Ctrl+N")
    user.will_answer(pick(practice), "Import", map_outcomes)
    user.press("Ctrl+Shift+I")
    wait_until(lambda: len(user.project.attempts.by_id) == 24)

    user.press("X", "Ctrl+Z")
    assert attempts_of(user.project)[0].outcome == "catch"
    user.press(*["D", *["PgDown"] * 4] * 6)  # one of two like sounds in each recording, so the model must err

    user.press("Ctrl+4")
    user.workspace.model.setCurrentText("catch-audio")
    user.workspace.form.fields["epochs"].setValue(2)
    user.workspace.form.fields["augment"].setCurrentText("none")
    user.press("Ctrl+T", "Ctrl+2", "F")
    assert user.window.jobs.active
    assert sum(attempt.flagged for attempt in attempts_of(user.project)) == 1
    user.wait_for_jobs()
    assert (user.messages, len(user.window.view.model_jobs.epochs)) == ([], 2)

    user.press("Ctrl+5")
    scores = user.workspace.models.scores
    actual = next(label for label in (0, 1) if scores.matrix.cells[label, 1 - label].text() != "0")
    user.click(scores.matrix.cells[actual, 1 - actual])
    mistake = user.project.attempts.by_id[scores.items.keys[0]]
    user.click(scores.open)
    player = user.workspace.player
    wait_until(lambda: player.painted_frame == mistake.key_frame)
    take = int(user.project.recordings.by_id[mistake.recording].name[4])
    assert (mistake.outcome, number_in(player.picture)) == (("drop", "catch")[actual], 100 * take + mistake.key_frame)
    assert ("catch", "drop")[actual] in user.workspace.inspector.prediction.text()
    assert not {"tensorflow", "keras"} & sys.modules.keys()

    cli("export", user.project.root, "model", tmp_path / "model.zip")
    with Project(tmp_path / "other", create=True) as other:
        add_clips(other, practice / "take0.mp4")
        add_sheet(other, practice / "labels.csv", hit="", scratch="")
    cli("predict", other.root, "--model", tmp_path / "model.zip")
    predicted = [row["predicted"] for row in json.loads(cli("list", other.root, "attempts", "--json").stdout)]
    assert len(predicted) == 4
    assert set(predicted) <= {"catch", "drop"}
