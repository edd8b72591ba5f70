"""Voting (§3.5) and optimized voting (§3.6), for any way of judging a vote."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from texture_lib.core.precision import TIE

#: Given a run of votes and the classes still standing, the class that wins each vote.
Judge = Callable[[slice, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Record:
    """What happened in an election. Plain voting has a single round."""

    winners: np.ndarray  #: (votes,): the class that won each vote, in order
    tallies: np.ndarray  #: (rounds, M): votes won in each round
    standing: np.ndarray  #: (rounds + 1, M): who entered each round, and lastly who survived them all

    @property
    def won(self) -> np.ndarray:
        """Competitions won by each class."""
        return self.tallies.sum(axis=0)

    @property
    def entered(self) -> np.ndarray:
        """Competitions entered by each class."""
        return self.tallies.sum(axis=1) @ self.standing[:-1]

    @property
    def ratio(self) -> np.ndarray:
        """Eq. 3.19: r = won / entered. In plain voting, the share of the votes."""
        return self.won / np.maximum(self.entered, 1)

    @property
    def ranking(self) -> np.ndarray:
        """Scores in 0..1 that rank by rounds survived, then by r, which alone is biased (reading 12)."""
        return (self.standing[1:].sum(axis=0) + self.ratio) / len(self.standing)


def winners(scores: np.ndarray, lots: np.ndarray, tolerance: float = TIE) -> np.ndarray:
    """The best column of each row. That row's lot, in [0, 1), picks among columns that tie (reading 9)."""
    best = scores.max(axis=1, keepdims=True)
    tied_so_far = np.cumsum(scores >= best - tolerance * np.abs(best), axis=1)
    return np.argmax(tied_so_far > (lots * tied_so_far[:, -1])[:, None], axis=1)


def vote(judge: Judge, standing: np.ndarray, votes: int = 3000) -> Record:
    """§3.5: hold Q votes among the classes marked in ``standing``."""
    won = judge(slice(0, votes), np.flatnonzero(standing))
    return Record(won, np.bincount(won, minlength=len(standing))[None], np.array([standing, standing]))


def round_sizes(first: int = 200, decay: float = 0.8, rounds: int = 10) -> list[int]:
    """round(P α^k) votes in round k = 0 … φ − 1 (reading 11), for as long as that is at least one."""
    return [size for k in range(rounds) if (size := round(first * decay**k))]


def optimized_vote(
    judge: Judge, standing: np.ndarray, sizes: list[int], drop: int | None = None, lots: ArrayLike = 0
) -> Record:
    """§3.6: vote in rounds, and stop early if one class is left.

    After each round the classes that won no vote in it leave; or, given ``drop``, that many from the
    bottom, where a tie goes to the votes won so far and then to ``lots``, one a class.
    """
    won: list[np.ndarray] = []
    tallies, stood = [], [standing]
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        classes = np.flatnonzero(stood[-1])
        won.append(judge(slice(end - size, end), classes))
        tallies.append(np.bincount(won[-1], minlength=len(standing)))
        if drop is None:
            survivors = tallies[-1] > 0
        else:
            keys = np.broadcast_arrays(lots, np.sum(tallies, axis=0), tallies[-1])
            worst_first = classes[np.lexsort([key[classes] for key in keys])]
            survivors = np.isin(np.arange(len(standing)), worst_first[min(drop, len(classes) - 1) :])
        stood.append(survivors)
        if survivors.sum() == 1:
            break
    return Record(np.concatenate(won), np.array(tallies), np.array(stood))


def quality(scores: ArrayLike, seed: int = 0) -> float:
    """Eqs. 3.17 and 3.18: g = Σ_j 1 / (rank of image j in its own row), at most M. Ties break by seed."""
    scores = np.asarray(scores)
    lots = np.random.default_rng(seed).random(scores.shape)
    own, own_lot = np.diag(scores)[:, None], np.diag(lots)[:, None]
    tied = np.isclose(scores, own, rtol=TIE, atol=0)
    ahead = np.where(tied, lots > own_lot, scores > own)
    return float(np.sum(1 / (1 + ahead.sum(axis=1))))
