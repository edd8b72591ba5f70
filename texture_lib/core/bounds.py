"""How many votes are enough (§3.5.1, §3.6.1)."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike


def chebyshev_votes(p: float, epsilon: float, delta: float) -> int:
    """Eqs. 3.13–3.16: the Q that puts a share within ε of p with probability 1 − δ.

    >>> chebyshev_votes(1 / 12, 0.01, 0.1)
    7639
    """
    return _at_least(p * (1 - p) / (delta * epsilon**2))


def chebyshev_confidence(p: float, epsilon: ArrayLike, votes: ArrayLike) -> np.ndarray:
    """Eq. 3.13: 1 − p(1 − p) / (Q ε²), the least chance that a share is within ε of p."""
    return np.maximum(0, 1 - p * (1 - p) / (np.asarray(votes) * np.square(epsilon)))


def chebyshev_accuracy(p: float, delta: float, votes: ArrayLike) -> np.ndarray:
    """Eq. 3.13 solved for ε."""
    return np.sqrt(p * (1 - p) / (np.asarray(votes) * delta))


def spike_chance(count: int, votes: int, p: float, classes: int = 1) -> float:
    """§3.5.1: the chance that any of ``classes``, each with win probability p, gets ``count`` votes or more.

    It is the exact binomial tail for one class, and the union bound for several.
    """
    return min(1.0, classes * float(scipy.stats.binom.sf(count - 1, votes, p)))


def gaussian_accuracy(centres: ArrayLike, sigma: float) -> np.ndarray:
    """Eq. 3.20: for each of the increasing ``centres``, the chance that a noisy draw stays nearest to it."""
    centres = np.asarray(centres, float)
    edges = np.concatenate([[-np.inf], (centres[1:] + centres[:-1]) / 2, [np.inf]])
    below = scipy.special.ndtr
    return below((edges[1:] - centres) / sigma) - below((edges[:-1] - centres) / sigma)


def majority_chance(p: float, votes: ArrayLike) -> np.ndarray:
    """Eq. 3.23: the exact chance of winning more than half of the votes."""
    return scipy.stats.binom.sf(np.asarray(votes) // 2, votes, p)


def majority_votes(p: float, confidence: float) -> tuple[int, int]:
    """The first P at which :func:`majority_chance` reaches ``confidence``, and the P from which it stays."""
    enough = majority_chance(p, np.arange(chernoff_votes(p, confidence) + 1)) >= confidence
    return int(np.argmax(enough)), int(np.flatnonzero(~enough)[-1]) + 1


def chernoff_confidence(p: float, votes: ArrayLike) -> np.ndarray:
    """Eq. 3.24: 1 − exp(−P (p − ½)² / 2p), a lower bound on the chance of a majority."""
    return 1 - np.exp(-np.asarray(votes) * _chernoff_rate(p))


def chernoff_votes(p: float, confidence: float) -> int:
    """Eq. 3.24 solved for P."""
    return _at_least(-math.log1p(-confidence) / _chernoff_rate(p))


def survival_chance(p: float, votes: ArrayLike) -> np.ndarray:
    """1 − (1 − p)^P: the chance of winning a vote in a round, and so of staying in (reading 13)."""
    return 1 - (1 - p) ** np.asarray(votes)


def survival_votes(p: float, confidence: float) -> int:
    """The smallest P at which :func:`survival_chance` reaches ``confidence``."""
    if not 0 < p <= 1:
        raise ValueError(f"a class survives only with a win probability in (0, 1], not {p}")
    return 1 if p == 1 else _at_least(math.log1p(-confidence) / math.log1p(-p))


def _chernoff_rate(p: float) -> float:
    if not 0.5 < p <= 1:
        raise ValueError(f"Chernoff's bound on a majority needs a win probability above 1/2, not {p}")
    return (p - 0.5) ** 2 / (2 * p)


def _at_least(count: float) -> int:
    """The ceiling, less what round-off added to a whole number."""
    return max(1, math.ceil(round(count, 9)))
