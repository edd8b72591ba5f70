"""Weighted similarities between a query's basis and the references' (§3.4).

Each takes a query basis (d, n) or a stack of V of them, one reference basis (d, n) or a stack of M, and
n weights. It returns a number, (M,) or (V, M): 1 for equal bases, 0 for perpendicular ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

Similarity = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def weights(spectra: ArrayLike) -> np.ndarray:
    """Eq. 3.7: each image's singular values scaled to sum 1, then averaged over the images (reading 5)."""
    spectra = np.asarray(spectra, np.float64)
    total = _divide(spectra, spectra.sum(axis=1, keepdims=True)).sum(axis=0)
    return _divide(total, total.sum())


def eros(query: np.ndarray, references: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Eq. 3.8: Σ_k w_k |C_kk|, each vector against its namesake."""
    return weighted(eros_terms(query, references), query, w)


def pca(query: np.ndarray, references: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Eq. 3.9: Σ_l w_l Σ_k C_kl², how much of each reference vector lies in the query's span (reading 6)."""
    return weighted(pca_terms(cosines(query, references)), query, w)


def cosine(query: np.ndarray, references: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Eq. 3.11: Σ_k w_k max_l |C_kl|, each query vector against its closest partner (reading 6)."""
    return weighted(cosine_terms(cosines(query, references)), query, w)


def cosines(query: np.ndarray, references: np.ndarray) -> np.ndarray:
    """C = U_queryᵀ U_reference, shaped (..., n, n): C_kl is the cosine between vectors k and l."""
    a, b = _vectors(query), _vectors(references)
    product = b.reshape(-1, b.shape[2]) @ a.reshape(-1, a.shape[2]).T  # in this order, max over l is quick
    c = product.reshape(*b.shape[:2], *a.shape[:2]).transpose(2, 0, 3, 1).astype(np.float64, copy=False)
    c[..., 0, 0] = _first_cosines(a, b)
    return c.reshape(query.shape[:-2] + references.shape[:-2] + c.shape[2:])


def eros_terms(query: np.ndarray, references: np.ndarray) -> np.ndarray:
    """|C_kk|, without computing the rest of C."""
    a, b = _vectors(query), _vectors(references)
    diagonal = (a.swapaxes(0, 1) @ b.transpose(1, 2, 0)).astype(np.float64, copy=False)
    diagonal[0] = _first_cosines(a, b)
    return np.abs(diagonal).transpose(1, 2, 0).reshape(*query.shape[:-2], *references.shape[:-2], -1)


def pca_terms(c: np.ndarray) -> np.ndarray:
    """Σ_k C_kl² for each l."""
    return np.einsum("...kl,...kl->...l", c, c)


def cosine_terms(c: np.ndarray) -> np.ndarray:
    """max_l |C_kl| for each k."""
    return np.maximum(c.max(axis=-1), -c.min(axis=-1))


def weighted(terms: np.ndarray, query: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Σ w · terms, with the weights renormalised over the query's rank (reading 2)."""
    sums = terms @ w
    present = query.any(axis=-2) @ w
    return _divide(sums.T, present).T[()]


def _vectors(bases: np.ndarray) -> np.ndarray:
    """One basis or a stack, as (count, n, d)."""
    return bases.reshape(-1, *bases.shape[-2:]).swapaxes(1, 2)


def _first_cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """C_11 in float64: on bright paper it is 0.999999…, and it carries nearly all the weight."""
    x, y = a[:, 0].astype(np.float64), b[:, 0].astype(np.float64)
    return _divide(x @ y.T, np.outer(np.linalg.norm(x, axis=1), np.linalg.norm(y, axis=1)))


def _divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """A quotient whose top is zero wherever its bottom is: a black image has no vectors."""
    return top / np.where(bottom == 0, 1, bottom)
