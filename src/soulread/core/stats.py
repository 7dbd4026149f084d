"""Intervals for sampled results."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


def mean_ci95(samples: ArrayLike) -> tuple[float, float]:
    """The mean of independent samples, and the half-width of its 95% Student interval (NaN for one)."""
    values = np.asarray(samples, dtype=np.float64)
    if values.size < 2:
        return float(values.mean()), float("nan")
    standard_error = values.std(ddof=1) / np.sqrt(values.size)
    return float(values.mean()), float(stdtrit(values.size - 1, 0.975) * standard_error)
