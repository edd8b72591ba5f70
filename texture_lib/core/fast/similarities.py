"""Eqs. 3.8, 3.9 and 3.11 for many query bases and classes, as matrix products."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from texture_lib.core.fast.screen import Products
from texture_lib.core.fast.shortlist import DENSE, Stage, in_blocks, take
from texture_lib.core.precision import divide

#: Votes and classes in one product: enough for full speed, few enough to stay in the processor's cache.
VOTES_AT_ONCE, CLASSES_AT_ONCE = 32, 64
#: Rounding errors stay under this many tie tolerances.
ROUNDING = 2
#: EROS does little arithmetic on each vector that it reads, so single pairs cost it much more than a block.
DENSE_FOR_EROS = 1 / 30


@dataclass(frozen=True, eq=False)
class Similarities(Products):
    """EROS alone, or PCA and cosine, which share C. The kinds of score are each name with each weighting."""

    names: Sequence[str]
    weights: np.ndarray  #: (L, n)
    tolerances: np.ndarray  #: (L,): scores this close, relative to their size, tie
    first: np.ndarray  #: C_11 in float64, (V, M)
    present: np.ndarray  #: (V, n): which query vectors are not zero

    @property
    def stages(self) -> list[Stage]:
        # A float32 product rounds by its shape, so close calls are decided in float64.
        scorers = [self.scores] * (self.queries.dtype == np.float32) + [self._in_float64]
        return [in_blocks(each, DENSE_FOR_EROS if "eros" in self.names else DENSE) for each in scorers]

    def scores(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, ties = self._scores(votes, classes, self.queries.dtype)
        return scores, ties + ROUNDING * np.tile(self.tolerances, len(self.names))[:, None, None]

    def _in_float64(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._scores(votes, classes, np.float64)

    def _scores(
        self, votes: np.ndarray, classes: np.ndarray, dtype: DTypeLike
    ) -> tuple[np.ndarray, np.ndarray]:
        sums = np.empty((len(self.names), len(self.weights), len(votes), len(classes)))
        for j in range(0, len(classes), CLASSES_AT_ONCE):
            across = slice(j, j + CLASSES_AT_ONCE)
            b = take(self.references, classes[across]).astype(dtype, copy=False)
            for i in range(0, len(votes), VOTES_AT_ONCE):
                down = slice(i, i + VOTES_AT_ONCE)
                first = self.first[votes[down]][:, classes[across]]
                a = take(self.queries, votes[down]).astype(dtype, copy=False)
                for out, terms in zip(sums, self._terms(a, b, first), strict=True):
                    out[:, down, across] = np.tensordot(self.weights, terms, 1)
        scores = divide(sums, (self.weights @ self.present[votes].T)[..., None])
        margins = scores * (self.tolerances[:, None, None] / 2)
        return scores.reshape(-1, *sums.shape[2:]), margins.reshape(-1, *sums.shape[2:])

    def _terms(self, a: np.ndarray, b: np.ndarray, first: np.ndarray) -> list[np.ndarray]:
        """What each similarity weights, (n, votes, classes)."""
        if "eros" in self.names:
            diagonal = (a.swapaxes(0, 1) @ b.transpose(1, 2, 0)).astype(np.float64)
            diagonal[0] = first
            return [np.abs(diagonal)]
        # c[j, l, k, i] is C_kl of vote i and class j: in this order, sums over k and over l are both quick.
        c = b.reshape(-1, b.shape[2]) @ a.swapaxes(0, 1).reshape(-1, a.shape[2]).T
        c = c.reshape(*b.shape[:2], -1, len(a))
        c[:, 0, 0] = 0
        terms = {}
        if "pca" in self.names:
            terms["pca"] = np.einsum("jlki,jlki->jli", c, c).astype(np.float64)
            terms["pca"][:, 0] += first.T**2
        if "cosine" in self.names:
            terms["cosine"] = np.abs(c, out=c).max(axis=1).astype(np.float64)
            terms["cosine"][:, 0] = np.maximum(terms["cosine"][:, 0], np.abs(first.T))
        return [terms[name].transpose(1, 2, 0) for name in self.names]
