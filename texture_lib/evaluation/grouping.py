"""Groups from a matrix of scores, and how well they agree with known labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy


def tree(matrix: np.ndarray) -> np.ndarray:
    """A scipy linkage (average) of any method's (M, M) scores, where higher is closer.

    Only the order of the scores off the diagonal is used, so neither their scale nor the diagonal matters.
    A pair's distance, from 0 to 1, is the share of scores that beat its own, averaged over both directions.
    """
    scores = np.asarray(matrix, dtype=float)
    if scores.ndim != 2 or len(scores) != scores.shape[1] or len(scores) < 2:
        raise ValueError(f"grouping needs a square matrix of two images or more, not shape {scores.shape}")
    above = np.triu_indices(len(scores), 1)
    both_ways = np.stack([scores[above], scores.T[above]])
    if np.isnan(both_ways).any():
        raise ValueError("some scores are NaN")
    ranks = scipy.stats.rankdata(-both_ways).reshape(both_ways.shape)
    return scipy.cluster.hierarchy.linkage(ranks.mean(axis=0) / ranks.size, "average")


def cut(tree: np.ndarray, groups: int) -> np.ndarray:
    """Each image's group, when there are exactly ``groups``; they are numbered from 0 as they appear."""
    count = len(tree) + 1
    if not 1 <= groups <= count:
        raise ValueError(f"{count} images make from 1 to {count} groups, not {groups}")
    # Counting merges, not heights, gives that many groups even where heights are tied.
    in_order = np.array(tree, dtype=float)
    in_order[:, 2] = np.arange(1, count)
    return pd.factorize(scipy.cluster.hierarchy.fcluster(in_order, count - groups, "distance"))[0]


def agreement(found: Iterable[Any], labels: Iterable[Any]) -> float:
    """Adjusted Rand index: 1 for the same groups, near 0 by chance. A label of None is a paper of its own."""
    ours, theirs = _numbered(found), _numbered(labels)
    if len(ours) != len(theirs):
        raise ValueError(f"there are {len(ours)} images in groups but {len(theirs)} labels")
    in_ours, in_theirs, in_both = _pairs(ours), _pairs(theirs), _pairs(ours * len(ours) + theirs)
    if in_ours == in_theirs == in_both:
        return 1.0
    by_chance = in_ours * in_theirs / (len(ours) * (len(ours) - 1) / 2)
    return (in_both - by_chance) / ((in_ours + in_theirs) / 2 - by_chance)


def _numbered(labels: Iterable[Any]) -> np.ndarray:
    first: dict[Any, int] = {}
    return np.array([i if each is None else first.setdefault(each, i) for i, each in enumerate(labels)], int)


def _pairs(groups: np.ndarray) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())
