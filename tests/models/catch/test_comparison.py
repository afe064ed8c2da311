from collections import Counter

import pytest

from models.catch import comparison
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from tests.support.projects import attempts_of
from tests.support.throws import edit


def test_the_estimate_grows_with_the_work_and_comes_before_it(throws, cli):
    sound, fused, everything = (comparison.estimate_s(throws, each, {}) for each in ([2], [8], comparison.TABLES))
    assert sound > 0 and fused > 0 and max(sound, fused) < everything
    assert "roughly" in cli("compare", throws.root, "--table", 2, "--estimate").stdout
    assert comparison.saved_comparison(throws.root) == []


def test_every_variant_of_the_papers_tables_has_valid_settings():
    plan = comparison._plan(comparison.TABLES, {"epochs": 1, "size": 100})
    assert Counter(variant.table for variant, _ in plan) == {2: 6, 4: 7, 5: 4, 6: 3, 8: 8}
    assert [settings["size"] for variant, settings in plan if variant.table == 5] == [100, 150, 200, 250]
    with pytest.raises(SidelineError, match="No model has a setting epoch"):
        comparison._plan([2], {"epoch": 1})


@pytest.mark.slow
def test_an_interrupted_comparison_resumes_and_new_labels_start_it_afresh(throws, monkeypatch):
    monkeypatch.setattr(comparison, "VARIANTS", comparison.VARIANTS[:2])
    edit(throws, attempts_of(throws)[14:], outcome=None)
    scored, scores = [], comparison._scores

    def score_one_then_stop(learner, *rest):
        scored.append(learner.settings["augment"])
        if len(scored) % 2 == 0:
            raise KeyboardInterrupt
        return scores(learner, *rest) if len(scored) == 1 else ["as", "if", "trained"]

    def compare():
        return comparison.compare(throws.root, [2], {"epochs": 1}, Progress()).rows

    monkeypatch.setattr(comparison, "_scores", score_one_then_stop)
    with pytest.raises(KeyboardInterrupt):
        compare()
    assert len(comparison.saved_comparison(throws.root)) == 1
    rows = compare()
    assert [row[:3] for row in rows] == [["2", "catch-audio (simulated)", f"augment {n}"] for n in ("none", "shift")]
    assert comparison.saved_comparison(throws.root) == rows and throws.runs.choose(None).model == "catch"
    edit(throws, attempts_of(throws)[:1], outcome=None)
    with pytest.raises(KeyboardInterrupt):
        compare()
    assert scored == ["none", "shift", "shift", "none"]


def test_a_missing_recording_is_named_and_the_comparison_goes_on(labelled, monkeypatch):
    monkeypatch.setattr(comparison, "VARIANTS", [comparison.Variant(2, "catch", {}, 50)])
    (labelled / "media" / "take2.mp4").unlink()
    compared = comparison.compare(labelled, [2], {}, Progress())
    assert [row[:2] for row in compared.rows] == [["2", "catch"]]
    assert [problem.partition(":")[0] for problem in compared.problems] == ["take2.mp4"]
