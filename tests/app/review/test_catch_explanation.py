import pytest

from app.review.catch_explanation import CatchExplanationDialog
from tests.support.throws import forbid_heavy_imports, trained_throws
from tests.support.user import click_button, wait_until


def test_an_explanation_lies_over_the_clip_and_shap_stays_out_of_the_window(window, tmp_path_factory, monkeypatch):
    forbid_heavy_imports(monkeypatch)
    user = window(trained_throws(tmp_path_factory))
    attempt = next(iter(user.project.attempts.by_id.values()))
    dialog = CatchExplanationDialog(user.window.view.shell, user.project.runs.choose(None), attempt.id)
    dialog.show()
    wait_until(lambda: "Chance of a catch" in dialog.summary.text(), 120)
    assert "a clear drop" in dialog.legend.text() and dialog.player.regions.shape == (3, 4)
    assert dialog.timeline.film.values.sum() + dialog.timeline.wave.values.sum() > 0.5
    assert dialog.timeline.film.edges_s[0] == pytest.approx(attempt.key_time_s - 0.5)
    assert not dialog.grab().isNull()
    click_button(dialog, "Close")
