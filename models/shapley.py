"""SHAP values are worked out here for groups of a model's input."""

from collections.abc import Callable

import numpy as np


def attribute(judge: Callable[[np.ndarray], np.ndarray], groups: int, evaluations: int) -> tuple[float, np.ndarray]:
    """Return the probability with everything hidden, and (groups,) values that add up from there to the prediction.

    `judge` takes (n, groups) booleans that say which groups are shown. With `evaluations` of 2 ** groups, it is exact.
    """
    import shap

    np.random.seed(0)  # noqa: NPY002 - shap samples from NumPy's global generator
    explainer = shap.KernelExplainer(lambda shown: judge(shown > 0.5), np.zeros((1, groups)))
    # Left to itself it would keep only the ten largest values.
    values = explainer.shap_values(np.ones(groups), nsamples=max(evaluations, 3 * groups), l1_reg=False, silent=True)
    return float(explainer.expected_value), np.asarray(values, float)
