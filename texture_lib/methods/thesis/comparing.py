"""Applies similarities, named or a user's own, to many query bases at once."""

from collections.abc import Sequence

import numpy as np

from texture_lib.core import similarities
from texture_lib.core.similarities import Similarity

NAMES = ("eros", "pca", "cosine")
EXPECTED = "eros, pca, cosine or a function f(query_basis, reference_bases, weights)"


def is_similarity(choice: object) -> bool:
    return callable(choice) or choice in NAMES


def compare(
    queries: np.ndarray, bases: np.ndarray, choices: Sequence[str | Similarity], weights: Sequence[np.ndarray]
) -> np.ndarray:
    """Scores of V query bases against M references, as (similarities, weightings, V, M)."""
    scores = np.empty((len(choices), len(weights), len(queries), len(bases)))
    cosines = similarities.cosines(queries, bases) if {"pca", "cosine"} & set(choices) else np.empty(0)
    for choice, out in zip(choices, scores, strict=True):
        if callable(choice):
            out[:] = [[_own(choice, query, bases, w) for query in queries] for w in weights]
            continue
        if choice == "eros":
            terms = similarities.eros_terms(queries, bases)
        else:
            terms = (similarities.pca_terms if choice == "pca" else similarities.cosine_terms)(cosines)
        out[:] = [similarities.weighted(terms, queries, w) for w in weights]
    return scores


def _own(similarity: Similarity, query: np.ndarray, bases: np.ndarray, w: np.ndarray) -> np.ndarray:
    scores = np.asarray(similarity(query, bases, w))
    if scores.shape != (len(bases),) or np.isnan(scores).any():
        name = getattr(similarity, "__name__", "the similarity")
        raise ValueError(f"{name} must return one number, not NaN, for each of {len(bases)} reference bases")
    return scores
