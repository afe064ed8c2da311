import numpy as np
import pytest
from scipy.stats import binomtest

from models.scores import score


@pytest.mark.parametrize("right", [True, False])
def test_ten_alike_answers_out_of_ten_still_have_a_wide_interval(right):
    labels = np.arange(10) % 2
    accuracy = score(labels, labels == right, list("abcdefghij")).balanced_accuracy
    assert (accuracy.low, accuracy.high) == pytest.approx(binomtest(10 * right, 10).proportion_ci())


def test_groups_that_happen_to_agree_do_not_make_a_coins_luck_look_like_skill():
    labels = np.arange(300) % 2
    predicted = np.where(np.arange(300) % 50 < 27, labels, 1 - labels)
    scores = score(labels, predicted, list(map(str, np.arange(300) // 50)))
    assert scores.balanced_accuracy.low > 0.5
    assert "by luck" in scores.caution("halves")
