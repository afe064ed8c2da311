import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from models import findings
from models.blend import BlendOfExperts
from models.catalogue import MODELS
from models.evaluation import splits_for
from models.prediction import predict
from models.report import Report
from models.training import train
from models.zone.examples import rules_for
from pipeline.progress import Progress
from pipeline.store.runs import Basis
from pipeline.tasks.possessions import split_id
from tests.support.matches import add_match
from tests.support.zones import mean_accuracy, played, prepared, shuffled, trained

DIES_IN_ROUND_3 = """
import os, pathlib, sys
from models.training import train
from pipeline.progress import Progress

class Dying(Progress):
    def report(self, fraction, text):
        if text.startswith("Round 3"):
            os._exit(9)

train(pathlib.Path(sys.argv[1]), "zone-ball", {"rounds": 4}, Dying())
"""


class Watching(Progress):
    def __init__(self, stop_in=0):
        self.rounds, self._stop_in = set(), stop_in

    def report(self, fraction, text):
        if text.startswith("Round"):
            self.rounds.add(int(text.split()[1]))

    @property
    def stop_requested(self):
        return self._stop_in in self.rounds


@pytest.fixture
def report(league, run):
    return Report.load(league.runs.folder(run.id))


def test_zone_learns_the_graph_signal_and_the_ball_alone_does_not(report):
    assert report.scores.balanced_accuracy.low > 0.8
    assert 0.35 < report.baseline_scores("zone-ball").balanced_accuracy.value < 0.65


@pytest.mark.parametrize("model", ["zone", "zone-ball"])
def test_shuffled_labels_score_at_chance(league, model):
    settings, examples = prepared(league, model, rounds=1)
    scores = [
        mean_accuracy(mixed, played(league, model, settings | {"seed": seed}, mixed))
        for seed, mixed in enumerate(shuffled(examples, seed) for seed in range(4))
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)


def test_each_round_holds_out_other_whole_halves(report):
    halves = [
        [{report.groups[row] for row in rows} for rows in (r.train + r.validation, r.test)] for r in report.rounds
    ]
    assert report.group_name == "halves"
    assert all(not seen & held and len(held) == 2 for seen, held in halves)
    assert len({frozenset(held) for _, held in halves}) > 2


def test_the_headline_scores_single_models_and_not_a_committee_of_rounds(report):
    first = report.rounds[0]
    wrong = replace(first, probabilities=[0.999 - 0.998 * report.labels[row] for row in first.test])
    right = replace(first, probabilities=[float(report.labels[row]) for row in first.test])
    assert replace(report, rounds=[wrong, right, right]).scores.balanced_accuracy.value == 0


def test_a_round_owes_nothing_to_the_rounds_before_it(league, report):
    settings, examples = prepared(league, "zone", rounds=5)
    learner, split = MODELS["zone"].build(settings), splits_for(settings, examples)[-1]
    learner.fit(inputs := learner.inputs(league, examples, Progress()), examples, split, Progress())
    assert learner.predict(inputs, split.test).tolist() == pytest.approx(report.rounds[-1].probabilities)


def test_search_blend_and_threshold_owe_nothing_to_the_held_out_part(league):
    settings, examples = prepared(league, "zone")
    split, learner = splits_for(settings, examples)[0], MODELS["zone"].build(settings)
    learner.fit(inputs := learner.inputs(league, examples, Progress()), examples, split, Progress())
    before = learner.chosen, BlendOfExperts.weights(learner)
    examples.labels[split.test] ^= 1
    for view in inputs.values():
        view[split.test] = 1000
    learner.fit(inputs, examples, split, Progress())
    assert "graph linear" in learner.chosen
    np.testing.assert_equal((learner.chosen, BlendOfExperts.weights(learner)), before)


def test_a_killed_evaluation_resumes_and_ends_as_an_unbroken_one(league, request):
    command = [sys.executable, "-c", DIES_IN_ROUND_3, league.root]
    assert subprocess.run(command, cwd=request.config.rootpath).returncode == 9
    assert [folder.name for folder in (league.root / "runs").iterdir()] == ["zone-1"]
    resumed, unbroken = Watching(), Watching()
    runs = [train(league.root, "zone-ball", {"rounds": 4}, progress).run for progress in (resumed, unbroken)]
    assert (resumed.rounds, unbroken.rounds) == ({3, 4}, {1, 2, 3, 4})
    assert Report.load(league.runs.folder(runs[0].id)).rounds == Report.load(league.runs.folder(runs[1].id)).rounds


def test_stopping_early_keeps_the_rounds_so_far_and_starts_no_other(league):
    run = train(league.root, "zone-ball", {}, progress := Watching(stop_in=2)).run
    report = Report.load(league.runs.folder(run.id))
    assert (progress.rounds, len(report.rounds), report.notes[-1].text) == ({1, 2}, 2, "Training was stopped early.")


@pytest.mark.parametrize("window_s", [3, 5, 7])
@pytest.mark.parametrize("protocol", ["paper", "forecast"])
def test_every_protocol_and_window_learns_from_its_own_possessions(league, protocol, window_s):
    settings, examples = prepared(league, "zone", protocol=protocol, window_s=window_s, rounds=1)
    rules = rules_for(league, settings)
    shortest_s = min(league.matches.possession(examples.ids[row], rules).duration_s for row in examples.labelled)
    assert (shortest_s >= max(10, window_s + 5)) if protocol == "paper" else (window_s <= shortest_s < window_s + 5)
    assert mean_accuracy(examples, played(league, "zone", settings, examples)) > 0.7


@pytest.mark.parametrize("protocol", ["paper", "forecast"])
def test_sliding_windows_end_before_the_outcome_and_stay_with_their_possession(league, protocol):
    settings, examples = prepared(league, "zone", windows="sliding", protocol=protocol)
    group_of = dict(zip(examples.ids, examples.groups, strict=True))
    later = [(item, *split_id(item)) for item in examples.ids if "@" in item]
    assert len(later) > 200
    for item, id_, offset_s in later:
        possession = league.matches.possession(id_, rules_for(league, settings))
        period = league.matches.file(possession.span.match).period(possession.span.period)
        so_far = (period.times_s >= possession.start_s) & (period.times_s <= possession.start_s + offset_s + 5)
        assert group_of[item] == group_of[id_]
        if protocol == "paper":
            assert offset_s + 5 <= possession.duration_s - 5 + 0.001
        else:
            assert (period.ball[so_far, 0] * possession.direction).max() < 26.25


def test_predicting_again_keeps_held_out_predictions_and_marks_the_rest(league, run, report):
    predictions = {each.item: each for each in predict(league.root, run, Progress()).predictions}
    for row, id_ in enumerate(report.ids):
        seen = Basis.TRAINING if report.labels[row] >= 0 else Basis.NEW
        assert predictions[id_].basis is (Basis.HELD_OUT if row in report.held_out else seen)
    assert all(predictions[report.ids[row]].probability == value for row, value in report.held_out.items())


def test_one_real_match_is_split_by_blocks_and_called_weak_evidence(project, shared_data):
    add_match(project, min((shared_data / "soccer" / "aleague-ball").glob("*.csv.gz")))
    run, report = trained(project, "zone-ball", rounds=2)
    assert report.group_name == "blocks"
    assert "too few halves" in " ".join(findings.remarks(run, report))
    assert ("Hold out whole", "blocks") in findings.settings_of(report)
    assert "One match is weak evidence" in findings.caution(run, report)
