import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from models.examples import UNLABELLED, Examples
from models.scores import class_weights, score
from models.splits import PAPER_SHARES, k_fold, shortfall, single_split

NAMES = ("drop", "catch")
seeds = st.integers(0, 10**6)


def examples_of(labels, groups):
    count = len(labels)
    return Examples(
        ids=list(map(str, range(count))),
        frames=[0] * count,
        labels=np.array(labels, np.int8),
        groups=list(map(str, groups)),
        group_name="recordings",
        simulated=False,
    )


@st.composite
def trainable(draw):
    """Five groups hold both classes; the other items fall anywhere, and some are unlabelled."""
    extra = draw(st.lists(st.tuples(st.sampled_from([0, 1, 1, 1, UNLABELLED]), st.integers(0, 11)), max_size=80))
    return examples_of(*zip(*[(label, group) for group in range(5) for label in (0, 1)], *extra, strict=True))


def assert_sound(examples, split):
    parts = split.train, split.validation, split.test
    groups = [{examples.groups[row] for row in part} for part in parts]
    assert sum(map(len, groups)) == len(set.union(*groups))
    assert sorted(np.concatenate(parts)) == list(examples.labelled)
    assert all(set(examples.labels[part]) == {0, 1} for part in parts)


@settings(max_examples=20)
@given(trainable(), seeds)
def test_a_split_divides_no_group_and_has_both_classes_in_every_part(examples, seed):
    assert shortfall(examples, NAMES) is None
    assert_sound(examples, *single_split(examples, seed))


@settings(max_examples=8)
@given(trainable(), seeds)
def test_five_folds_score_every_labelled_example_once(examples, seed):
    splits = k_fold(examples, 5, seed)
    for split in splits:
        assert_sound(examples, split)
    assert sorted(np.concatenate([split.test for split in splits])) == list(examples.labelled)


def test_a_split_follows_its_seed_and_the_papers_shares():
    examples = examples_of(np.arange(1000) % 4 > 0, np.arange(1000) // 5)
    first, again, other = (single_split(examples, seed)[0] for seed in (1, 1, 2))
    assert first.test.tolist() == again.test.tolist() != other.test.tolist()
    assert [len(p) / 1000 for p in (first.train, first.validation, first.test)] == pytest.approx(PAPER_SHARES, abs=0.01)


def test_too_few_labels_says_what_is_missing():
    assert shortfall(examples_of([1] * 6 + [0] * 2, [0] * 8), NAMES) == (
        "Training needs “catch” in at least 3 separate recordings (it is in 1)"
        " and 3 more labelled “drop” (there are 2)."
    )


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 6)), max_size=60))
def test_scores_agree_with_scikit_learn(items):
    labels, predicted, groups = np.array([(0, 0, 0), (1, 1, 1), *items], int).T
    scores = score(labels, predicted, list(map(str, groups)))
    found = [(of.precision.value, of.recall.value, of.f1.value, of.count) for of in scores.classes]
    expected = metrics.precision_recall_fscore_support(labels, predicted, average=None)
    assert np.transpose(found) == pytest.approx(np.array(expected))
    assert scores.confusion == metrics.confusion_matrix(labels, predicted).tolist()
    assert scores.balanced_accuracy.value == pytest.approx(metrics.balanced_accuracy_score(labels, predicted))


def test_always_naming_the_commoner_class_does_not_beat_a_coin():
    labels = (np.arange(400) % 10 > 0).astype(int)
    scores = score(labels, np.ones(400, int), list(map(str, np.arange(400) // 20)))
    assert (scores.accuracy.value, scores.accuracy.baseline, scores.balanced_accuracy.value) == (0.9, 0.9, 0.5)
    assert str(scores.classes[0].precision) == "undefined"
    assert "beat a coin" in scores.caution("recordings")


def test_errors_that_come_by_recording_widen_the_interval():
    rows = np.arange(400)
    labels = rows % 2
    predicted = np.where(rows < 120, 1 - labels, labels)
    apart, together = (score(labels, predicted, list(map(str, groups))).accuracy for groups in (rows, rows // 40))
    assert together.high - together.low > 4 * (apart.high - apart.low)


def test_class_weights_make_both_classes_count_the_same():
    assert class_weights(np.array([1, 1, 1, 0])) == pytest.approx([2 / 3] * 3 + [2])
