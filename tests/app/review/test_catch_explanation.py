import pytest

from app.review.catch_explanation import CatchExplanationDialog
from pipeline.store.runs import Basis
from tests.support.throws import forbid_heavy_imports, trained_throws
from tests.support.user import click_button, wait_until


def test_an_explanation_lies_over_the_clip_and_shap_stays_out_of_the_window(window, tmp_path_factory, monkeypatch):
    forbid_heavy_imports(monkeypatch)
    user = window(trained_throws(tmp_path_factory))
    run = user.project.runs.choose(None)
    held_out = [each for each in user.project.runs.predictions(run.id).values() if each.basis is Basis.HELD_OUT]
    prediction = max(held_out, key=lambda each: each.probability)
    attempt = user.project.attempts.by_id[prediction.item]
    dialog = CatchExplanationDialog(user.window.view.shell, run, prediction)
    dialog.show()
    wait_until(lambda: "Chance of a catch" in dialog.summary.text(), 120)
    assert f"catch {prediction.probability:.0%} (held out)" in dialog.verdict.text()
    assert dialog.summary.text().startswith(f"Chance of a catch {prediction.probability:.0%}:")
    assert not user.window.view.shell.document.verdict_worker.busy
    assert "a clear drop" in dialog.legend.text() and dialog.player.overlays[0].by_region.shape == (3, 4)
    assert dialog.timeline.film.values.sum() + dialog.timeline.wave.values.sum() > 0.5
    assert dialog.timeline.film.edges_s[0] == pytest.approx(attempt.key_time_s - 0.5)
    assert not dialog.grab().isNull()
    click_button(dialog, "Close")
