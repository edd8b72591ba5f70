"""Eq. 3.12 for many patches and classes, as one matrix product.

For an orthonormal U, ‖q − UUᵀq‖² = ‖q‖² − ‖Uᵀq‖². On bright paper both terms are huge and their
difference is lost in float32. So q is split into a·B, its part along three directions B that hold the
brightness and tint of all classes, and the small remainder z. With P = I − UUᵀ,

    ‖Pq‖² = ‖PBᵀa‖² + 2 (PPBᵀa)·z + ‖z‖² − ‖Uᵀz‖²,

in which no term is large. The few calls that are still too close are decided by the plain equation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from texture_lib.core.fast.eigentextures import eigentexture
from texture_lib.core.fast.screen import Products
from texture_lib.core.fast.shortlist import Shortlist, Stage, by_class, in_blocks, take
from texture_lib.core.precision import NEGLIGIBLE, as_floats, tie_tolerance
from texture_lib.core.subspaces import residuals
from texture_lib.core.voting import pick

CHANNELS = 3
#: Dot products in one matrix product: enough for full speed, few enough to stay in the processor's cache.
PRODUCTS_AT_ONCE = 2**19
#: Rounding errors stay under this many machine epsilons of the terms that were summed.
ROUNDING_EPSILONS = 16


class Subspaces(NamedTuple):
    """What the split needs to know of M classes, worked out once."""

    shared: np.ndarray  #: B, (3, d)
    rows: np.ndarray  #: (M, 3 + n, d): each class's PPBᵀ, then its own vectors
    outside: np.ndarray  #: (M, 3, 3): B P P Bᵀ

    @classmethod
    def of(cls, vectors: Sequence[np.ndarray]) -> Self:
        """From each class's Uᵀ, (n, d)."""
        (rank, length), dtype = vectors[0].shape, vectors[0].dtype
        sample = np.array([each[0] for each in vectors[:: max(1, len(vectors) // 64)]], np.float64)
        shared = eigentexture(sample, CHANNELS).basis.T.astype(dtype)

        rows = np.empty((len(vectors), CHANNELS + rank, length), dtype)
        outside = np.empty((len(vectors), CHANNELS, CHANNELS))
        for j, own in enumerate(vectors):
            u = own.astype(np.float64)
            rest = shared - shared @ u.T @ u
            rows[j, :CHANNELS], rows[j, CHANNELS:], outside[j] = rest - rest @ u.T @ u, own, rest @ rest.T
        return cls(shared, rows, outside)


@dataclass(frozen=True, eq=False)
class Residuals(Products):
    """The square of eq. 3.12, negated so that higher is closer. The queries are the remainders z."""

    patches: np.ndarray  #: q, (V, d)
    along: np.ndarray  #: a, (V, 3)
    detail: np.ndarray  #: ‖z‖², (V,)
    outside: np.ndarray

    @classmethod
    def of(cls, patches: np.ndarray, subspaces: Subspaces) -> Self:
        along = patches @ subspaces.shared.T
        z = along @ subspaces.shared
        np.subtract(patches, z, out=z)
        return cls(z[:, None], subspaces.rows, patches, along, np.vecdot(z, z), subspaces.outside)

    @property
    def stages(self) -> list[Stage]:
        return [Stage(self.scores, self._pairs), in_blocks(self._plain)]

    def scores(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        z, rows, outside = (
            take(self.queries, votes)[:, 0],
            take(self.references, classes),
            self.outside[classes],
        )
        along, detail = self.along[votes], self.detail[votes, None]
        a, twice = along.astype(np.float64), 2 * along.T.copy()
        squares = (a[:, None] * a[..., None]).reshape(len(a), -1) @ outside.reshape(len(rows), -1).T + detail
        step = max(1, PRODUCTS_AT_ONCE // (len(z) * rows.shape[1]))
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            dots = (some.reshape(-1, z.shape[1]) @ z.T).reshape(len(some), -1, len(z))
            cross = np.einsum("jcq,cq->jq", dots[:, :CHANNELS], twice)
            inside = np.einsum("jkq,jkq->jq", dots[:, CHANNELS:], dots[:, CHANNELS:])
            squares[:, start : start + step] += (cross - inside).T

        spread = np.abs(a) @ np.sqrt(outside.diagonal(0, 1, 2)).T
        return np.negative(squares, out=squares)[None], self._margins(spread, votes[:, None])

    def _pairs(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        z, a, outside = self.queries[:, 0], self.along[votes].astype(np.float64), self.outside[classes]
        dots = np.vstack([z[some] @ self.references[j].T for some, (j,) in by_class(votes, classes)])
        cross, inside = np.vecdot(dots[:, :CHANNELS], a), np.vecdot(dots[:, CHANNELS:], dots[:, CHANNELS:])
        squares = np.einsum("pc,pcd,pd->p", a, outside, a) + 2 * cross + self.detail[votes] - inside
        return -squares[None], self._margins(np.vecdot(np.abs(a), np.sqrt(outside.diagonal(0, 1, 2))), votes)

    def _margins(self, spread: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """Rounding, and a tie. ``spread`` sums the lengths of PBᵀa's parts, whose errors never cancel."""
        share = ROUNDING_EPSILONS * np.finfo(self.along.dtype).eps + 4 * tie_tolerance(self.along.dtype)
        along, detail = self.along[votes], self.detail[votes]
        margins = np.square(spread, out=spread)
        margins *= share
        margins += share * detail + NEGLIGIBLE**2 * (detail + np.vecdot(along, along))
        return margins[None]

    def distances(self) -> np.ndarray:
        """Eq. 3.12, (V, M), by the plain equation where a patch's closest classes are too close to call."""
        classes = np.arange(len(self.references))
        (scores,), (margins,) = self.scores(np.arange(len(self.queries)), classes)
        close = scores + margins >= (scores - margins).max(axis=1, keepdims=True)
        close &= close.sum(axis=1, keepdims=True) > 1
        for j in classes[close.any(axis=0)]:
            scores[close[:, j], j] = self._plain(np.flatnonzero(close[:, j]), j[None])[0].ravel()
        return np.sqrt(np.maximum(-scores, 0))

    def _plain(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        squares = residuals(self.patches[votes], take(self.references, classes)[:, CHANNELS:].mT)[None] ** 2
        return -squares, tie_tolerance(self.patches.dtype) * squares


def nearest_subspace(patches: ArrayLike, bases: ArrayLike, seed: int = 0) -> np.ndarray:
    """Each patch's vote by eq. 3.12: argmin_j ‖q − U_j U_jᵀ q‖.

    It gives the winners of :func:`texture_lib.core.nearest_subspace` at a small part of the cost.

    Parameters
    ----------
    patches : array, (Q, d)
    bases : array, (M, d, n)
        Each class's orthonormal vectors, as columns.
    seed : int
        Breaks ties.

    Returns
    -------
    ndarray of int, (Q,)

    Examples
    --------
    >>> nearest_subspace([[1, 2, 2]], [[[1], [0], [0]], [[0], [1], [0]]])
    array([1])
    """
    patches, bases = as_floats(patches), as_floats(bases)
    if patches.ndim != 2 or bases.ndim != 3 or patches.shape[1] != bases.shape[1]:
        raise ValueError(f"expected patches (Q, d) and bases (M, d, n), got {patches.shape}, {bases.shape}")
    if not np.isfinite(patches.sum() + bases.sum()):
        raise ValueError("the patches or bases hold NaN or infinite values")
    dtype = np.result_type(patches, bases)
    subspaces = Subspaces.of(list(bases.astype(dtype, copy=False).mT))
    stages = Residuals.of(patches.astype(dtype, copy=False), subspaces).stages
    votes, classes = np.arange(len(patches)), np.arange(len(bases))
    closest = Shortlist(stages, 1, len(votes), len(classes)).closest(0, votes, classes)
    return pick(closest, np.random.default_rng(seed).random(len(votes)))
