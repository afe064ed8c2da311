import numpy as np
import pytest

from models.catch.default import CatchModel
from models.catch.masks import MOMENTS_S
from models.explaining import explain_item
from models.prediction import predict
from models.shapley import attribute
from pipeline.catch.attempts import Change
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from tests.support.throws import add_throw


def explained(project, attempt):
    return explain_item(project.root, project.runs.choose(None), attempt.id, Progress())


def test_every_group_gets_its_value_however_many_there_are():
    weights = np.linspace(-1, 1, 24)
    base, values = attribute(lambda shown: 0.3 + shown @ weights, 24, 200)
    assert base == pytest.approx(0.3) and values == pytest.approx(weights, abs=1e-6)


@pytest.mark.parametrize(("story", "sign", "other"), [("clean", 1, "drop"), ("late drop", -1, "catch")])
def test_values_add_up_from_an_attempt_of_the_other_kind_to_the_prediction(throws, story, sign, other):
    attempt = add_throw(throws, 100, story, labelled=True)
    predictions = predict(throws.root, throws.runs.choose(None), Progress()).predictions
    [probability] = [each.probability for each in predictions if each.item == attempt.id]
    why = explained(throws, attempt)
    assert why.base + why.sound.sum() + why.picture.sum() == pytest.approx(probability, abs=1e-4)
    assert sign * (probability - why.base) > 0.5 and f"a clear {other} (simulated" in str(why)
    assert MOMENTS_S[(sign * why.picture).argmax()] >= 0.1, "the ball falls, or does not, after the touch"


def test_a_silent_clip_owes_nothing_to_sound(throws):
    why = explained(throws, add_throw(throws, 100, "drop", labelled=True, silent=True))
    assert not why.sound.any() and why.picture.sum() < -0.5
    assert "a still, silent window" in str(why)


def test_an_attempt_without_a_key_frame_cannot_be_explained(throws):
    attempt = add_throw(throws, 100, "drop")
    with pytest.raises(SidelineError, match="with a key frame"):
        explained(throws, attempt)


def test_a_model_that_cannot_judge_parts_of_a_window_says_so(throws, monkeypatch):
    class Opaque(CatchModel):
        judge = None

    monkeypatch.setattr("models.catch.default.CatchModel", Opaque)
    with pytest.raises(SidelineError, match="catch cannot explain its predictions"):
        explained(throws, next(iter(throws.attempts.by_id.values())))


def test_missing_and_deleted_attempts_are_not_compared_with(throws):
    first, *others = throws.attempts.by_id.values()
    throws.attempts.apply([Change(each, None) for each in others[:20]], "Delete", "tester")
    for each in others[20:]:
        (throws.root / throws.recordings.by_id[each.recording].path).unlink()
    assert explained(throws, first).compared_with == "a still, silent window"
