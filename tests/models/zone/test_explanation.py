import numpy as np
import pytest

from models.explaining import explain_item, explain_run, saved_explanation
from models.findings import meaning_of
from models.loaded import sliding_run
from models.zone.default import ZoneModel
from models.zone.explanation import GROUPS, explain_zone
from models.zone.features import PHASE_OF_COLUMN
from models.zone.insight import probability_curve, similar_possessions
from models.zone.windows import zone_windows
from pipeline.cache import stacked
from pipeline.progress import Progress
from pipeline.soccer.rhythm import CHANNELS
from tests.support.matches import add_simulated
from tests.support.zones import prepared, shuffled, trained


def first_labelled(project, label):
    examples = prepared(project, "zone")[1]
    return examples.ids[np.flatnonzero(examples.labels == label)[0]]


def planted(project, plant):
    """A model whose only signal is what `plant` does to the rhythms of successes, and some of those."""
    settings, examples = prepared(project, "zone")
    examples, model = shuffled(examples), ZoneModel(settings)
    windows = list(zone_windows(project, settings, examples.ids))
    successes = [window for window, label in zip(windows, examples.labels, strict=True) if label == 1]
    for window in successes:
        plant(window.rhythm.values)
    model.refit(model.inputs_of(stacked([model.parts(window) for window in windows])), examples, Progress())
    return model, successes


@pytest.mark.parametrize("label", [0, 1])
def test_metrics_add_up_to_the_prediction_and_players_to_the_metrics(league, run, label):
    item = first_labelled(league, label)
    predicted = league.runs.predictions(run.id)[item].probability
    explanation = explain_item(league.root, run, item, Progress())
    assert (explanation.probability, explanation.base + explanation.by_group.sum()) == pytest.approx([predicted] * 2)
    graphs = explanation.by_group[2:].sum()
    assert (explanation.by_player.sum(), explanation.on_rhythm.sum()) == pytest.approx([graphs] * 2)
    assert np.count_nonzero(explanation.by_group[2:]) > 10
    assert (graphs > 0) == label


@pytest.mark.parametrize(
    ("channel", "group"), [("defence entropy", "Defence: Entropy"), ("attack clustering", "Attack: Clustering")]
)
def test_a_signal_planted_in_one_metric_is_found(league, channel, group):
    def plant(values):
        values[..., CHANNELS.index(channel)] += 0.4

    model, successes = planted(league, plant)
    sizes = np.sum([np.abs(explain_zone(model, window, by_player=False).by_group) for window in successes[:8]], axis=0)
    assert sizes[GROUPS.index(group)] > 3 * np.sort(sizes)[-2]


def test_a_signal_planted_in_one_player_and_moment_lights_up_that_player_then(league):
    def plant(values):
        values[4, PHASE_OF_COLUMN == 2, CHANNELS.index("defence pagerank")] += 1

    model, [window, *_] = planted(league, plant)
    explanation = explain_zone(model, window)
    player, end_s = explanation.players[1, 4], explanation.times_s[-1]
    assert (explanation.push(player, end_s), explanation.push(player, end_s + 1)) == (1, 0)
    assert abs(explanation.push(player, explanation.times_s[0])) < 0.5


def test_the_ball_model_credits_nothing_but_the_ball(league):
    run, _ = trained(league, "zone-ball", rounds=1)
    explanation = explain_item(league.root, run, first_labelled(league, 1), Progress())
    assert not explanation.by_group[1:].any()
    assert not explanation.players_matter


def test_a_runs_shares_are_percentages_each_with_its_meaning(league, run, monkeypatch):
    monkeypatch.setattr("models.tasks.PossessionLearning.sample_size", 6)
    summary = explain_run(league.root, run, Progress())
    percent = summary.percent
    assert (tuple(percent), sum(percent.values())) == (GROUPS, pytest.approx(100))
    assert max(percent, key=percent.get).startswith("Attack")
    assert all(map(meaning_of, percent))
    assert saved_explanation(league, run) == summary


def test_a_sliding_run_gives_a_curve_from_the_first_windows_end_to_the_possessions(project):
    add_simulated(project, half_s=600)
    assert sliding_run(project, simulated=True) is None
    run, report = trained(project, "zone", windows="sliding", rounds=1)
    assert (sliding_run(project, simulated=True), sliding_run(project, simulated=False)) == (run, None)
    assert "do not compare" in " ".join(note.text for note in report.notes)
    good, bad = (probability_curve(project.root, run, first_labelled(project, n), Progress()) for n in (1, 0))
    possession = project.matches.possession(first_labelled(project, 1))
    assert good.times_s[0] == possession.start_s + 5
    assert 0 <= possession.end_s - good.times_s[-1] < 0.5
    assert good.probabilities.mean() > 0.5 > bad.probabilities.mean()
    assert "trained on this one" in good.caption


def test_possessions_like_a_closely_marked_one_mostly_failed_too(league):
    first, *alike = similar_possessions(league.root, item := first_labelled(league, 0), Progress())
    outcomes = [league.matches.possession(id_).success for id_ in alike]
    assert (first, len(set(alike) - {item})) == (item, 12)
    assert outcomes.count(False) > 2 * outcomes.count(True)
