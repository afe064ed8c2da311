import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from pipeline.catch.attempts import Attempt, Change
from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.errors import SidelineError
from pipeline.reports.catch_rates import Performance, Rate, quadrant_index, reportable, weakest, write_rates
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from pipeline.store.suggestions import Suggestion
from pipeline.tables import read_table
from tests.support.teams import ODD_NAMES, mark


def counts(performance, facet):
    return {name: (len(t.confirmed.caught), len(t.confirmed.dropped)) for name, t in performance.by(facet).items()}


@given(caught=st.integers(0, 300), dropped=st.integers(0, 300))
def test_the_interval_is_scipys_wilson(caught, dropped):
    dropped += not caught
    expected = binomtest(caught, caught + dropped).proportion_ci(method="wilson")
    assert Rate([""] * caught, [""] * dropped).interval == pytest.approx(tuple(expected), abs=1e-4)


def test_only_catches_and_drops_count_under_each_of_their_groups(ours):
    mark(ours, "take0.mp4", 1, athlete="Left", subclasses=("jump", "run"), thrown=Pass(distance_m=10, speed_m_s=9.9))
    mark(ours, "take0.mp4", 2, "drop", athlete="LEFT", subclasses=("run",), thrown=Pass(distance_m=9.9))
    for frame, outcome in enumerate(("catch", "bad_throw", "unclear", None), start=3):
        mark(ours, "take0.mp4", frame, outcome)
    performance = Performance(ours, simulated=False)
    assert counts(performance, "athlete") == {"Left": (1, 1), "Not given": (1, 0)}
    assert counts(performance, "subclass") == {"jump": (1, 0), "run": (1, 1), "Not given": (1, 0)}
    assert list(performance.by("distance")) == ["5 to under 10 m", "10 to under 15 m", "Not given"]
    assert counts(Performance(ours, False, "left"), "speed") == {
        "8 to under 10 m/s": (1, 0),
        "20 to under 22 m/s": (0, 1),
    }


def test_verdicts_count_apart_and_only_where_sure_current_and_unlabelled(ours):
    labelled, sure, unsure, moved = (mark(ours, "take0.mp4", n, None if n else "drop") for n in range(4))
    verdicts = [(labelled.id, 0, 0.9), (sure.id, 1, 0.9), (unsure.id, 2, 0.6), (moved.id, 50, 0.9)]
    ours.runs.add(Run("a", "catch", Sport.CATCH, "", False, None), [Prediction(*v, Basis.NEW, True) for v in verdicts])
    total = Performance(ours, simulated=False).total
    assert (total.confirmed, total.by_model) == (Rate([], [labelled.id]), Rate([sure.id], []))


def test_a_suggestion_counts_in_the_models_rate_only_if_the_rig_threw_it(ours):
    recording = ours.recordings.named("take0.mp4").id
    found, named, thrown = Attempt(recording), Attempt(recording, athlete="07"), Attempt(recording, thrown=Pass())
    attempts = [found, named, thrown]
    ours.attempts.apply([Change(None, each) for each in attempts], "Suggest", "")
    ours.suggestions.add([Suggestion(each.id, recording, 5, 0.5) for each in attempts])
    verdicts = [Prediction(each.id, 5, 0.9, Basis.NEW, True) for each in attempts]
    ours.runs.add(Run("a", "catch", Sport.CATCH, "", False, None), verdicts)
    assert Performance(ours, simulated=False).total.by_model == Rate([thrown.id], [])


def test_simulated_attempts_are_reported_only_by_themselves(ours):
    mark(ours, "take0.mp4", 1)
    ours.database.rows("UPDATE recordings SET simulated = 1 WHERE id = ?", mark(ours, "take1.mp4", 1, "drop").recording)
    with Project(ours.root, writable=False) as project:
        assert [counts(reportable(project, "", kind), "all")["All"] for kind in (None, True)] == [(1, 0), (0, 1)]
        with pytest.raises(SidelineError, match="no catch or drop to report for 07"):
            reportable(project, "07", None)


def test_the_index_weighs_the_four_quadrants_alike_and_needs_them_all(ours):
    for frame, quadrant in enumerate([*QUADRANTS[:3]] * 3):
        mark(ours, "take0.mp4", frame, thrown=Pass(quadrant=quadrant))
    assert quadrant_index(Performance(ours, False).quadrants) is None
    mark(ours, "take0.mp4", 50, "drop", thrown=Pass(quadrant="low right"))
    quadrants = Performance(ours, False).quadrants
    assert (quadrant_index(quadrants), weakest(quadrants)) == (75, "low right")


def test_odd_names_stay_text_in_the_table_of_rates(ours, tmp_path):
    for frame, name in enumerate(ODD_NAMES):
        mark(ours, "take0.mp4", frame, athlete=name)
    write_rates(path := tmp_path / "rates.csv", Performance(ours, False))
    rows = read_table(path, lambda columns: "rate" in columns, "")
    assert {row["group"] for row in rows if row["by"] == "athlete"} == set(ODD_NAMES)
    assert ",'=1+1," in path.read_text(encoding="utf-8")
