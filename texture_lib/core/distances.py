"""Distances between two bases of the same shape (§3.3).

A singular vector's sign is arbitrary, so each column takes the sign that brings it closer (reading 3).
"""

import numpy as np

from texture_lib.core.precision import NEGLIGIBLE


def column_distances(a: np.ndarray, b: np.ndarray, r: float = 2) -> np.ndarray:
    """min(‖a_k − b_k‖_r, ‖a_k + b_k‖_r) for each column k."""
    if r == 2:  # the closer sign is then that of a_k · b_k
        gaps = (b - a * np.copysign(1, np.vecdot(a.T, b.T))).T
        return np.sqrt(np.vecdot(gaps, gaps), dtype=np.float64)
    return np.minimum(np.linalg.norm(a - b, r, axis=0), np.linalg.norm(a + b, r, axis=0)).astype(np.float64)


def minkowski(a: np.ndarray, b: np.ndarray, r: float = 2) -> float:
    """Eq. 3.2: (Σ |a_kl − b_kl|^r)^(1/r). Manhattan at r = 1, Frobenius at 2, Chebyshev at infinity."""
    # Float32 underflows when small entries are raised to a high power.
    dtype = None if r in (1, 2, np.inf) else np.float64
    return float(np.linalg.norm(column_distances(np.asarray(a, dtype), np.asarray(b, dtype), r), r))


def assembled(a: np.ndarray, b: np.ndarray, p: float = 0.125) -> float:
    """Eq. 3.3: (Σ_k ‖a_k − b_k‖^p)^(1/p) (reading 4). It breaks the triangle inequality for p < 1."""
    lengths = column_distances(a, b)
    # A small power inflates round-off: (1e-16)^0.125 is 0.01.
    return float(np.sum(lengths[lengths > NEGLIGIBLE] ** p) ** (1 / p))


def yang(a: np.ndarray, b: np.ndarray) -> float:
    """Eq. 3.5: Σ_k ‖a_k − b_k‖."""
    return assembled(a, b, 1)
