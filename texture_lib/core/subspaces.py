"""The distance from a patch to each class's subspace (eq. 3.12), as one matrix product.

For an orthonormal U, ‖q − UUᵀq‖² = ‖q‖² − ‖Uᵀq‖². On bright paper both terms are huge and their
difference is lost in float32. So q is split into a·B, its part along three directions B that hold the
brightness and tint of all classes, and the small remainder z. With P = I − UUᵀ,

    ‖Pq‖² = ‖PBᵀa‖² + 2 (PPBᵀa)·z + ‖z‖² − ‖Uᵀz‖²,

in which no term is large. The few calls that are still too close are decided by eq. 3.12 in float64.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from texture_lib.core.precision import NEGLIGIBLE, as_floats, tie_tolerance
from texture_lib.core.voting import winners

CHANNELS = 3
#: Classes in one product: enough for full speed, few enough to bound the memory.
CLASSES_AT_ONCE = 128
#: Rounding errors stay under this many machine epsilons of the terms that were summed.
DOUBT = 16


class Subspaces(NamedTuple):
    """What the split needs to know of M classes, worked out once."""

    shared: np.ndarray  #: B, (3, d)
    rows: np.ndarray  #: (M, 3 + n, d): each class's PPBᵀ, then its own vectors
    outside: np.ndarray  #: (M, 3, 3): B P P Bᵀ


def prepare(bases: np.ndarray) -> Subspaces:
    """The split for bases shaped (M, d, n)."""
    count, length, rank = bases.shape
    sample = bases[:: max(1, count // 64), :, 0].astype(np.float64)
    shared = np.zeros((CHANNELS, length), bases.dtype)
    directions = np.linalg.svd(sample, full_matrices=False)[2][:CHANNELS]
    shared[: len(directions)] = directions

    rows = np.empty((count, CHANNELS + rank, length), bases.dtype)
    outside = np.empty((count, CHANNELS, CHANNELS))
    rows[:, CHANNELS:] = bases.swapaxes(1, 2)
    for j in range(count):
        basis = rows[j, CHANNELS:].T.astype(np.float64)
        rest = _outside(shared, basis)
        rows[j, :CHANNELS], outside[j] = _outside(rest, basis), rest @ rest.T
    return Subspaces(shared, rows, outside)


def residuals(patches: np.ndarray, subspaces: Subspaces, classes: np.ndarray | None = None) -> np.ndarray:
    """Eq. 3.12: ‖q − U_j U_jᵀ q‖ for each patch and each of ``classes``, as (patches, classes)."""
    shared, rows, outside = subspaces
    if classes is not None and len(classes) < len(rows):
        rows, outside = rows[classes], outside[classes]

    along = patches @ shared.T
    z = along @ shared
    np.subtract(patches, z, out=z)
    a = along.T.astype(np.float64)
    detail = np.vecdot(z, z)

    bright = outside.reshape(len(rows), -1) @ (a[:, None] * a).reshape(CHANNELS**2, -1)
    squares = bright + detail
    for start in range(0, len(rows), CLASSES_AT_ONCE):
        some = rows[start : start + CLASSES_AT_ONCE]
        dots = (some.reshape(-1, z.shape[1]) @ z.T).reshape(len(some), -1, len(z))
        cross = np.einsum("jcq,cq->jq", dots[:, :CHANNELS], along.T)
        inside = np.einsum("jkq,jkq->jq", dots[:, CHANNELS:], dots[:, CHANNELS:])
        squares[start : start + len(some)] += 2 * cross - inside

    zero = NEGLIGIBLE**2 * (detail + np.square(a).sum(axis=0))
    # The three parts of PBᵀa may cancel, but their rounding errors do not.
    summed = np.square(np.sqrt(np.einsum("jcc->jc", outside)) @ np.abs(a)) + detail
    doubt = DOUBT * np.finfo(z.dtype).eps * summed + zero + 2 * tie_tolerance(z.dtype) * squares
    close = squares - doubt <= (squares + doubt).min(axis=0)
    close &= close.sum(axis=0) > 1
    for j in np.flatnonzero(close.any(axis=1)):
        rest = _outside(patches[close[j]], rows[j, CHANNELS:].T.astype(np.float64))
        squares[j, close[j]] = np.vecdot(rest, rest)
    return np.sqrt(np.where(squares > zero, squares, 0)).T


def nearest_subspace(patches: ArrayLike, bases: ArrayLike, seed: int = 0) -> np.ndarray:
    """Each patch's closest class by eq. 3.12, for bases shaped (M, d, n). Ties break by ``seed``.

    >>> nearest_subspace([[1, 2, 2]], [[[1], [0], [0]], [[0], [1], [0]]])
    array([1])
    """
    patches, bases = as_floats(patches), as_floats(bases)
    if patches.ndim != 2 or bases.ndim != 3 or patches.shape[1] != bases.shape[1]:
        raise ValueError(f"expected patches (Q, d) and bases (M, d, n), got {patches.shape}, {bases.shape}")
    dtype = np.result_type(patches, bases)
    distances = residuals(patches.astype(dtype, copy=False), prepare(bases.astype(dtype, copy=False)))
    if not np.isfinite(patches.sum() + bases.sum()):
        raise ValueError("the patches or bases hold NaN or infinite values")
    return winners(-distances, np.random.default_rng(seed).random(len(patches)), tie_tolerance(dtype))


def _outside(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """q − UUᵀq for each row q."""
    return vectors - (vectors @ basis) @ basis.T
