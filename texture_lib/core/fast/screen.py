"""The screen: a first, rough stage of the shortlist, at a small part of the arithmetic.

The bases of most textures lie close to one space of about a hundred directions. A score is estimated by
its own equation on vectors projected on that space. How far off that is depends on the query and the
class, so it is measured: the query's first votes are scored both ways. Where the estimates are poor, as
on white noise, the margins are wide and every class is scored in full.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from texture_lib.core.fast.eigentextures import eigentexture
from texture_lib.core.fast.shortlist import Stage, in_blocks, take
from texture_lib.core.precision import NEGLIGIBLE, divide

DIRECTIONS = 128
#: The directions are found from at most this many classes.
SAMPLED_CLASSES = 128
#: Votes that are scored both ways.
TRIAL_VOTES = 32
#: Errors are measured from the mean error of this many classes, the closest in the trial.
LEADING_CLASSES = 10
#: An estimate's margin, in standard deviations of its class's errors in the trial.
DEVIATIONS = 4
#: The trial says nothing of a vote that loses this many times more in the projection than any of its own.
UNLIKE_TRIAL = 1.25


@dataclass(frozen=True, eq=False)
class Products:
    """Scores that come from the dot products of each vote's vectors with each class's."""

    queries: np.ndarray  #: (V, k, d)
    references: np.ndarray  #: (M, n, d)

    def scores(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vote with each class, (T, v, c), and margins that cover rounding."""
        raise NotImplementedError

    @property
    def stages(self) -> list[Stage]:
        return [in_blocks(self.scores)]


class Screen(NamedTuple):
    directions: np.ndarray  #: (d, K), orthonormal
    references: np.ndarray  #: (M, n, K)

    @classmethod
    def of(cls, references: np.ndarray, values: np.ndarray) -> Self:
        """For references (M, n, d) that end in vectors with these singular values."""
        step = -(-len(references) // SAMPLED_CLASSES)
        directions = _shared_directions(references[::step], values[::step])
        return cls(directions, _project(references, directions))


class Errors(NamedTuple):
    """What one query's trial showed. Both errors are (T, 1, M), and relative to a vote's scale."""

    mean: np.ndarray
    deviation: np.ndarray
    most_lost: float  #: the largest share of a vote's squared length that the projection lost


def is_worthwhile(products: int, length: int) -> bool:
    """Whether the screen saves time, when each query vector of this length needs so many dot products."""
    return products >= 6 * DIRECTIONS and length >= 3 * DIRECTIONS


def _shared_directions(vectors: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The leading directions, (d, K), of the classes' vectors (M, n, d), by one step of power iteration."""
    # A vector counts by its singular value, but brightness no more than the strongest texture.
    strongest = values[:, :2].min(axis=1, keepdims=True)
    weights = divide(np.minimum(values, strongest), strongest)
    weights[:, 0], others = 1, vectors.shape[1] - values.shape[1]
    rows, weights = vectors.reshape(-1, vectors.shape[2]), np.pad(weights, [(0, 0), (others, 0)]).ravel()
    # Each starting direction is a random sum of a few of the vectors.
    rng = np.random.default_rng(0)
    factors = (rng.choice([-1, 1], len(rows)) * np.sqrt(weights)).astype(rows.dtype)
    groups = np.array_split(rng.permutation(len(rows)), DIRECTIONS)
    start = np.array([factors[each] @ rows[each] for each in groups])
    return eigentexture((start @ rows.T * weights) @ rows, DIRECTIONS).basis


def _project(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Vectors (count, n, d) as (count, n, K)."""
    return (vectors.reshape(-1, vectors.shape[2]) @ directions).reshape(*vectors.shape[:2], -1)


def measure_errors(trial: Products, scores: np.ndarray, screen: Screen) -> Errors | None:
    """Compare the trial's full ``scores`` with the screen's. None if the screen would rule out too little."""
    projected, scale, lost = _projected(trial, screen)
    everything = np.arange(len(trial.queries)), np.arange(len(trial.references))
    errors = (scores - projected.scores(*everything)[0]) / scale
    # An error that all the classes share changes no winner. It is judged by those most likely to win.
    leading = np.argsort(-scores.mean(axis=1, keepdims=True))[..., :LEADING_CLASSES]
    errors -= np.take_along_axis(errors, leading, axis=2).mean(axis=2, keepdims=True)
    deviation = errors.std(axis=1, keepdims=True)
    margins = DEVIATIONS * scale * deviation
    listed = scores + margins >= (scores - margins).max(axis=2, keepdims=True)
    useless = listed.mean(axis=(1, 2)) > trial.stages[0].dense
    deviation[useless] = np.inf
    return None if useless.all() else Errors(errors.mean(axis=1, keepdims=True), deviation, lost.max())


def stage(products: Products, screen: Screen, errors: Errors) -> Stage:
    """The estimates of these scores."""
    projected, scale, lost = _projected(products, screen)
    untried = np.where(lost > UNLIKE_TRIAL * errors.most_lost, np.inf, 0)

    def estimates(votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, rounding = projected.scores(votes, classes)
        size = take(scale, votes)
        margins = rounding + size * (DEVIATIONS * errors.deviation[..., classes]) + take(untried, votes)
        return scores + size * errors.mean[..., classes], margins

    return Stage(estimates)


def _projected(products: Products, screen: Screen) -> tuple[Products, np.ndarray, np.ndarray]:
    """The products on the screen; and for each vote, (V, 1), the scale of its errors and the share lost."""
    queries = _project(products.queries, screen.directions)
    whole, kept = (np.vecdot(each, each).sum(axis=1, keepdims=True) for each in (products.queries, queries))
    lost = np.maximum(1 - divide(kept, whole), NEGLIGIBLE)
    # An error is a product of the lost part of the query with, at most, the whole of it.
    scale = np.maximum(whole * np.sqrt(lost), np.finfo(np.float32).tiny, dtype=np.float64)
    return replace(products, queries=queries, references=screen.references), scale, lost
