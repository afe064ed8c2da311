import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss, roc_auc_score

from models.scores import score, score_chances


@pytest.mark.parametrize("right", [True, False])
def test_ten_alike_answers_out_of_ten_still_have_a_wide_interval(right):
    labels = np.arange(10) % 2
    accuracy = score(labels, labels == right, list("abcdefghij")).balanced_accuracy
    assert (accuracy.low, accuracy.high) == pytest.approx(binomtest(10 * right, 10).proportion_ci())


def test_groups_that_happen_to_agree_do_not_make_a_coins_luck_look_like_skill():
    labels = np.arange(300) % 2
    predicted = np.where(np.arange(300) % 50 < 27, labels, 1 - labels)
    scores = score(labels, predicted, list(map(str, np.arange(300) // 50)))
    assert scores.balanced_accuracy.low < 0.5 < scores.balanced_accuracy.value
    assert "Not shown to beat a coin" in scores.caution("halves")


def test_groups_with_the_same_score_do_not_give_an_interval_of_no_width():
    labels, called = np.array([1, 1, 0] * 2), np.array([1, 0, 0] * 2)
    accuracy = score(labels, called, list("aaabbb")).accuracy
    assert (accuracy.low, accuracy.high) == pytest.approx(binomtest(4, 6).proportion_ci(method="wilson"), abs=1e-4)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10), st.integers(0, 5)), max_size=60))
def test_auc_and_the_brier_score_are_scikit_learns(items):
    labels, tenths, groups = np.array([(0, 3, 0), (1, 6, 1), *items], int).T
    scores = score_chances(labels, tenths / 10, list(map(str, groups)))
    assert scores.auc.value == pytest.approx(roc_auc_score(labels, tenths / 10))
    assert scores.brier.value == pytest.approx(brier_score_loss(labels, tenths / 10))
    assert all(0 <= each.low <= each.value <= each.high <= 1 for each in (scores.auc, scores.brier))


def test_the_interval_of_auc_holds_the_truth_where_groups_differ():
    rng, groups, hits = np.random.default_rng(0), np.arange(300) // 20, 0
    for _ in range(200):
        labels, skill = rng.integers(0, 2, 300), rng.normal(0, 1, 15)[groups]
        auc = score_chances(labels, expit(skill * (2 * labels - 1) + rng.normal(0, 1, 300)), groups.tolist()).auc
        hits += auc.low < 0.5 < auc.high
    assert 180 <= hits < 200


@pytest.mark.parametrize("group_count", [4, 8])
def test_the_interval_holds_the_truth_even_on_few_groups(group_count):
    rng, groups, hits = np.random.default_rng(0), np.arange(40 * group_count) // 40, 0
    labels = np.arange(len(groups)) % 2
    for _ in range(200):
        right = rng.random(len(groups)) < rng.uniform(0.45, 0.95, group_count)[groups]
        accuracy = score(labels, np.where(right, labels, 1 - labels), groups.tolist()).balanced_accuracy
        hits += accuracy.low < 0.7 < accuracy.high
    assert hits >= 180


def test_one_probability_for_every_example_does_not_make_the_auc_certain():
    auc = score_chances(np.arange(26) % 2, np.full(26, 0.47), [str(n // 13) for n in range(26)]).auc
    assert auc.value == 0.5
    assert auc.low < 0.35 and auc.high > 0.65
