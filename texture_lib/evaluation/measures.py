"""How good a matrix of scores is. Images without a label are distractors, never queries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from texture_lib.datasets.collection import label_codes

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A share from 0 to 1 with its 95 % interval; NaN if there were no queries."""

    value: float
    low: float
    high: float
    queries: int

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} ({100 * self.low:.0f}–{100 * self.high:.0f})" if self.queries else "–"


def estimate(values: ArrayLike, groups: ArrayLike) -> Estimate:
    """The mean of one value in 0..1 a query, with Wilson's interval.

    Queries of one paper succeed or fail together, so they count for fewer independent trials: as many
    as would give the variance seen between papers, and never more than there are.
    """
    values = np.asarray(values, float)
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan, 0)
    mean, trials = values.mean(), float(len(values))
    variance, papers = variance_of_mean(values, groups)
    if variance > 1e-12:
        trials = min(trials, mean * (1 - mean) / variance)
    quantile = (1 + CONFIDENCE) / 2
    z = scipy.special.stdtrit(papers - 1, quantile) if variance > 1e-12 else scipy.special.ndtri(quantile)
    pull = z**2 / trials
    centre = (mean + pull / 2) / (1 + pull)
    half = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - half, centre + half], [0, mean], [mean, 1])
    return Estimate(float(mean), float(low), float(high), len(values))


def variance_of_mean(values: np.ndarray, groups: ArrayLike) -> tuple[float, int]:
    """The variance of the mean when whole groups are what is sampled, and the number of groups."""
    sums = np.bincount(np.unique(groups, return_inverse=True)[1], values - values.mean())
    return float(sums @ sums / len(values) ** 2 * len(sums) / max(len(sums) - 1, 1)), len(sums)


def has_partner(codes: np.ndarray) -> np.ndarray:
    """Which images share their label with another, and so can be queries when left out."""
    return (codes >= 0) & (np.bincount(codes + 1)[codes + 1] > 1)


def ranking(scores: np.ndarray, seed: int = 0) -> np.ndarray:
    """Each row's columns, best first. Equal scores are ordered by the seed, not by position (reading 9)."""
    lots = np.random.default_rng(seed).random(scores.shape)
    return np.lexsort((lots, -scores))


def group_accuracy(matrix: ArrayLike, labels: Sequence[Any], seed: int = 0) -> Estimate:
    """Eq. 3.25: how often the best match has the query's label. As in the thesis, it may be the query."""
    codes = label_codes(labels)
    queries = codes >= 0
    best = ranking(np.asarray(matrix, float)[queries], seed)[:, 0]
    return estimate(codes[best] == codes[queries], codes[queries])


def retrieval(matrix: ArrayLike, labels: Sequence[Any], seed: int = 0) -> dict[str, Estimate]:
    """P@1, MRR and MAP, with each query left out of its own ranking.

    P@1 is how often the first is right, MRR the mean of 1 / rank of the first right one, and MAP the
    mean of the precisions at every right one.
    """
    codes = label_codes(labels)
    queries = np.flatnonzero(has_partner(codes))
    if not len(queries):
        return dict.fromkeys(("P@1", "MRR", "MAP"), estimate([], []))
    order = ranking(np.asarray(matrix, float)[queries], seed)
    others = order[order != queries[:, None]].reshape(len(queries), -1)
    right = codes[others] == codes[queries, None]
    precision = right.cumsum(axis=1) / np.arange(1, len(codes))
    measures = {
        "P@1": right[:, 0],
        "MRR": 1 / (1 + right.argmax(axis=1)),
        "MAP": (precision * right).sum(axis=1) / right.sum(axis=1),
    }
    return {name: estimate(values, codes[queries]) for name, values in measures.items()}
