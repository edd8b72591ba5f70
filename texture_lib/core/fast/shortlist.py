"""Finds each vote's closest classes in stages, from a rough and cheap one to the exact equation.

A stage gives a score and a margin for it. A class goes on to the next stage only if, within those
margins, it might be the best. The last stage's margin is round-off, so the classes left after it tie.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

#: Takes the numbers of votes and of classes, and gives scores and margins; higher is closer. Their first
#: axis holds T kinds of score, such as two similarities, that come from the same arithmetic.
Scorer = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

#: One product for a block of votes and classes is quicker than one a class, if this share of it is needed.
DENSE = 1 / 3
#: A few unwanted classes cost less than copying out the wanted ones, if this share of a range is wanted.
NEARLY_ALL = 0.85


class Stage(NamedTuple):
    block: Scorer  #: each of v votes with each of c classes: (T, v, c)
    pairs: Scorer | None = None  #: the i-th vote with the i-th class, in order of class: (T, pairs)
    dense: float = DENSE  #: the share of a block from which `block` is quicker than `pairs`


class Shortlist:
    """The scores of V votes for M classes, each computed when it is first needed."""

    def __init__(self, stages: Sequence[Stage], kinds: int, votes: int, classes: int) -> None:
        self.stages = stages
        self._known = np.zeros((len(stages), votes, classes), bool)
        self._bounds = np.empty((len(stages), 2, kinds, votes, classes))

    def closest(self, kind: int, votes: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Marks the best of ``classes``, which are in increasing order, for each of ``votes``."""
        closest = np.zeros((len(votes), len(classes)), bool)
        # The list is of pairs, in order of vote: positions in `closest`, and in the tables.
        listed = np.arange(closest.size)
        cells = (votes[:, None] * self._known.shape[2] + classes).ravel()
        counts = np.full(len(votes), len(classes))
        for stage in range(len(self.stages)):
            if (counts == 1).any():
                sure = np.repeat(counts == 1, counts)
                closest.flat[listed[sure]] = True
                listed, cells, counts = listed[~sure], cells[~sure], counts[counts > 1]
            if not len(counts):
                break
            if not (known := self._known[stage].take(cells)).all():
                self._compute(stage, cells[~known])
            low, high = self._bounds[stage, :, kind]
            starts = np.cumsum(counts) - counts
            stays = high.take(cells) >= np.repeat(np.maximum.reduceat(low.take(cells), starts), counts)
            listed, cells, counts = listed[stays], cells[stays], np.add.reduceat(stays, starts, dtype=int)
        closest.flat[listed] = True
        return closest

    def _compute(self, stage: int, cells: np.ndarray) -> None:
        missing = np.zeros_like(self._known[stage])
        missing.ravel()[cells] = True
        votes, classes = np.flatnonzero(missing.any(axis=1)), np.flatnonzero(missing.any(axis=0))
        block, pairs, dense = self.stages[stage]
        if pairs and len(cells) < dense * len(votes) * len(classes):
            classes, votes = np.divmod(np.flatnonzero(missing.T), len(missing))
            where: tuple = votes, classes
            scores, margins = pairs(votes, classes)
        else:
            spanned = np.arange(classes[0], classes[-1] + 1)
            classes = spanned if len(classes) >= NEARLY_ALL * len(spanned) else classes
            where = (_as_slice(votes), _as_slice(classes)) if classes is spanned else np.ix_(votes, classes)
            scores, margins = block(votes, classes)
        self._bounds[stage, 0][:, *where] = scores - margins
        self._bounds[stage, 1][:, *where] = scores + margins
        self._known[stage][where] = True


def by_class(votes: np.ndarray, classes: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Pairs in order of class, as blocks of one class each."""
    ends = (np.flatnonzero(np.diff(classes)) + 1).tolist()
    return [(votes[i:j], classes[i : i + 1]) for i, j in zip([0, *ends], [*ends, len(votes)], strict=True)]


def in_blocks(block: Scorer, dense: float = DENSE) -> Stage:
    """The stage that scores pairs one class at a time."""

    def pairs(votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, margins = np.concatenate([block(*each) for each in by_class(votes, classes)], axis=2)
        return scores[..., 0], margins[..., 0]

    return Stage(block, pairs, dense)


def take(array: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """``array[positions]``, without a copy if they are consecutive."""
    return array[_as_slice(positions)]


def _as_slice(positions: np.ndarray) -> np.ndarray | slice:
    first, last = positions[0], positions[-1]
    consecutive = last - first == len(positions) - 1 and (positions[1:] > positions[:-1]).all()
    return slice(first, last + 1) if consecutive else positions
