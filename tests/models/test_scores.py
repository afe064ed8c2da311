import numpy as np
import pytest
from scipy.stats import binomtest

from models.scores import score


@pytest.mark.parametrize("right", [True, False])
def test_ten_alike_answers_out_of_ten_still_have_a_wide_interval(right):
    labels = np.arange(10) % 2
    accuracy = score(labels, labels == right, list("abcdefghij")).balanced_accuracy
    assert (accuracy.low, accuracy.high) == pytest.approx(binomtest(10 * right, 10).proportion_ci())
