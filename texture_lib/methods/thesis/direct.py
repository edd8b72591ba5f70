"""Methods that compare the query's own eigentexture with each reference's (§3.3, §3.4)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from texture_lib import core
from texture_lib.core.similarities import Similarity
from texture_lib.methods.base import Runs, stream
from texture_lib.methods.thesis.dictionary import Dictionary, Eigentextures

#: With no votes to resample, the query's patches are drawn again, once for this many repeats.
REPEATS_PER_RERUN = 10

SIMILARITIES = ("eros", "pca", "cosine")
EXPECTED = "eros, pca, cosine or a function f(query_basis, reference_bases, weights)"


def is_similarity(choice: object) -> bool:
    return callable(choice) or choice in SIMILARITIES


def similarity_scores(
    choice: str | Similarity, query: np.ndarray, bases: np.ndarray, w: np.ndarray
) -> np.ndarray:
    """One number for each of the bases, by the equation of that name or by a user's function."""
    similarity = choice if callable(choice) else getattr(core, choice)
    scores = np.asarray(similarity(query, bases, w), np.float64)
    if scores.shape != (len(bases),) or np.isnan(scores).any():
        name = getattr(similarity, "__name__", "the similarity")
        raise ValueError(f"{name} must return one number, not NaN, for each of {len(bases)} reference bases")
    return scores


@dataclass(frozen=True)
class OneComparison(Eigentextures):
    """Scores a query by comparing one basis with the dictionary."""

    def score(self, image: np.ndarray, model: Dictionary, rng: np.random.Generator) -> np.ndarray:
        return self.score_basis(self.eigentexture(image, rng).basis, model.bases, model.weights())

    def score_basis(self, query: np.ndarray, bases: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The method's equation, between a query's basis and each reference's.

        Parameters
        ----------
        query : (d, n) array
        bases : (M, d, n) array
        weights : (n,) array
            From eq. 3.7.

        Returns
        -------
        (M,) array
            Higher is closer.
        """
        raise NotImplementedError

    def _query_kind(self) -> Hashable:
        return "one basis"

    def _score_alike(
        self,
        methods: Sequence[OneComparison],
        image: np.ndarray,
        model: Dictionary,
        standing: Sequence[np.ndarray],
        seed: int,
        repeats: int,
    ) -> list[Runs]:
        seeds = range(seed, seed + max(1, repeats // REPEATS_PER_RERUN))
        queries = [self.eigentexture(image, stream(each, "query")).basis for each in seeds]
        weights = [model.weights(each) for each in standing]
        found = (
            np.array([[method.score_basis(query, model.bases, w) for w in weights] for query in queries])
            for method in methods
        )
        return [Runs(each[0].copy(), each, each.copy()) for each in found]


@dataclass(frozen=True)
class Direct(OneComparison):
    """EROS, PCA or cosine (eqs. 3.8, 3.9, 3.11) between the query's eigentexture and each reference's.

    Parameters
    ----------
    similarity : {"eros", "pca", "cosine"} or callable
        A function is called as ``f(query_basis, reference_bases, weights)``.
        The other parameters are those of :class:`Eigentextures`.
    """

    similarity: str | Similarity = "eros"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("similarity", is_similarity(self.similarity), EXPECTED)

    shared_part = Eigentextures.shared_part  # a shortcut is never inherited

    def score_basis(self, query: np.ndarray, bases: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return similarity_scores(self.similarity, query, bases, weights)


@dataclass(frozen=True)
class Minkowski(OneComparison):
    """Eq. 3.2, negated so that higher is closer.

    Parameters
    ----------
    r : float
        The exponent.
        The other parameters are those of :class:`Eigentextures`.
    """

    r: float = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("r", self.r > 0, "positive")

    shared_part = Eigentextures.shared_part  # a shortcut is never inherited

    def score_basis(self, query: np.ndarray, bases: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return -np.array([core.minkowski(query, basis, self.r) for basis in bases])


@dataclass(frozen=True)
class Assembled(OneComparison):
    """Eq. 3.3, negated so that higher is closer. At p = 1 it is Yang's distance, eq. 3.5.

    Parameters
    ----------
    p : float
        The exponent.
        The other parameters are those of :class:`Eigentextures`.
    """

    p: float = 0.125

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("p", 0.01 <= self.p <= 100, "from 0.01 to 100")

    shared_part = Eigentextures.shared_part  # a shortcut is never inherited

    def score_basis(self, query: np.ndarray, bases: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return -np.array([core.assembled(query, basis, self.p) for basis in bases])
