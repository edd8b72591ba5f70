"""Voting and optimized voting, by single patches (§3.5, §3.6) or by a similarity (§3.7)."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from texture_lib.core import voting
from texture_lib.core.fast.screen import TRIAL_VOTES
from texture_lib.methods.base import Runs, stream
from texture_lib.methods.thesis.dictionary import Dictionary, Eigentextures
from texture_lib.methods.thesis.direct import EXPECTED, is_similarity
from texture_lib.methods.thesis.query_votes import Measure, QueryVotes, Question

#: Takes the numbers of some votes, and classes as increasing positions in ``Dictionary.order``.
#: Marks each vote's closest class, or those that tie.
Closest = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Voting(Eigentextures):
    """Lets parts of the query vote for the class closest to them.

    Parameters
    ----------
    similarity : {None, "eros", "pca", "cosine"} or callable
        None gives each patch a vote, by eq. 3.12. A similarity gives one to the eigentexture of R patches.
    patches_per_vote : int
        R. It is our choice: the thesis gives none (reading 15).
    """

    similarity: Measure = None
    patches_per_vote: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_counts("patches_per_vote")
        self._require(
            "similarity", self.similarity is None or is_similarity(self.similarity), f"None, {EXPECTED}"
        )

    @property
    def most_votes(self) -> int:
        """How many votes a query can need."""
        raise NotImplementedError

    def score(self, image: np.ndarray, model: Dictionary, rng: np.random.Generator) -> np.ndarray:
        return self.scores_from(self.record(image, model, rng))

    def record(self, image: np.ndarray, model: Dictionary, rng: np.random.Generator) -> voting.Record:
        """The votes behind :meth:`score`.

        Parameters
        ----------
        image : ndarray
            The query, at the references' scale and in their colour.
        model : Dictionary
            A library's ``model``.
        rng : Generator

        Returns
        -------
        Record
            The winners, and the tallies and survivors of each round.
        """
        corners = self.vote_corners(image, max(self.most_votes, TRIAL_VOTES), rng)
        votes = QueryVotes(self, image, corners, model, [self.similarity], [model.weights()])
        return self.count(partial(self._ask, votes, 0), model, np.ones(len(model), bool), rng)

    def vote_corners(self, image: np.ndarray, votes: int, rng: np.random.Generator) -> np.ndarray:
        """The corners of the patches behind each vote.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        votes : int
        rng : numpy.random.Generator

        Returns
        -------
        (votes, R or 1, 2) array
        """
        each = 1 if self.similarity is None else self.patches_per_vote
        return self.corners(image, votes * each, rng).reshape(votes, each, 2)

    def count(
        self,
        closest: Closest,
        model: Dictionary,
        standing: np.ndarray,
        rng: np.random.Generator,
        resample: bool = False,
    ) -> voting.Record:
        """Count the votes, in rounds if the method has them.

        Parameters
        ----------
        closest : callable
            Takes votes' numbers and classes' positions in ``model.order``, and marks each vote's closest.
        model : Dictionary
        standing : (M,) array of bool
            The classes that take part.
        rng : numpy.random.Generator
            Breaks ties.
        resample : bool
            Draw as many votes from these, with replacement.

        Returns
        -------
        Record
        """
        # Spawned streams do not depend on how many patches were drawn before.
        for_votes, for_classes = rng.spawn(2)
        most = self.most_votes
        numbers = rng.integers(most, size=most) if resample else np.arange(most)
        vote_tie_breaks = for_votes.random(most)
        class_tie_breaks = np.zeros(len(model))
        class_tie_breaks[model.order[standing[model.order]]] = for_classes.random(standing.sum())

        def winners_of(votes: slice, classes: np.ndarray) -> np.ndarray:
            positions = np.sort(model.positions[classes])
            won = voting.pick(closest(numbers[votes], positions), vote_tie_breaks[votes])
            return model.order[positions[won]]

        return self._hold(winners_of, standing, class_tie_breaks)

    def scores_from(self, record: voting.Record) -> np.ndarray:
        """One score a class.

        Parameters
        ----------
        record : Record

        Returns
        -------
        (M,) array
            From 0 to 1; higher is closer.
        """
        raise NotImplementedError

    def _hold(
        self, winners_of: voting.WinnersOf, standing: np.ndarray, tie_breaks: np.ndarray
    ) -> voting.Record:
        raise NotImplementedError

    def _repeats(
        self,
        record: voting.Record,
        count: Callable[..., voting.Record],
        repeats: int,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Scores and plain ratios on resampled votes, (2, repeats, M) (reading 18)."""
        records = [count(rng, resample=True) for _ in range(repeats)] or [record]
        return np.array([(self.scores_from(each), each.ratio) for each in records]).swapaxes(0, 1)

    def _ask(self, votes: QueryVotes, weighting: int, numbers: np.ndarray, classes: np.ndarray) -> np.ndarray:
        return votes.closest(numbers, [Question(self.similarity, weighting, classes)])[0]

    @property
    def _kept_votes(self) -> int:
        """How many votes may be asked for again, after classes have left."""
        return self.most_votes

    def _query_kind(self) -> Hashable:
        return 0 if self.similarity is None else self.patches_per_vote

    def _score_alike(
        self,
        methods: Sequence[Voting],
        image: np.ndarray,
        model: Dictionary,
        standing: Sequence[np.ndarray],
        seed: int,
        repeats: int,
    ) -> list[Runs]:
        most, kept = np.max([(each.most_votes, each._kept_votes) for each in methods], axis=0)
        corners = self.vote_corners(image, max(most, TRIAL_VOTES), stream(seed, "query"))
        measures, weights = [each.similarity for each in methods], [model.weights(each) for each in standing]
        votes = QueryVotes(self, image, corners, model, measures, weights, kept)
        questions = {
            (measure, k): Question(measure, k, np.flatnonzero(among[model.order]))
            for measure in measures
            for k, among in enumerate(standing)
        }
        at_first = dict(zip(questions, votes.closest(np.arange(most), [*questions.values()]), strict=True))

        def closest(method: Voting, k: int, numbers: np.ndarray, classes: np.ndarray) -> np.ndarray:
            marks = at_first[method.similarity, k]
            return (
                marks[numbers] if len(classes) == marks.shape[1] else method._ask(votes, k, numbers, classes)
            )

        runs = []
        for method in methods:
            rng, scores, again = np.random.default_rng(seed), [], []
            for k, among in enumerate(standing):
                count = partial(method.count, partial(closest, method, k), model, among)
                record = count(stream(seed, "query"))
                scores.append(method.scores_from(record))
                again.append(method._repeats(record, count, repeats, rng))
            runs.append(Runs(np.array(scores), *np.stack(again, axis=2)))
        return runs


@dataclass(frozen=True)
class Vote(Voting):
    """§3.5: a class's score is its share of the votes.

    Parameters
    ----------
    votes : int
        Q. The other parameters are those of :class:`Voting` and :class:`Eigentextures`.
    """

    votes: int = 3000

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_counts("votes")

    shared_part = Eigentextures.shared_part  # a shortcut is never inherited

    def shortened(self) -> Self:
        return self if self.similarity is None else replace(self, votes=min(self.votes, 300))

    @property
    def most_votes(self) -> int:
        return self.votes

    def scores_from(self, record: voting.Record) -> np.ndarray:
        return record.ratio

    def _hold(
        self, winners_of: voting.WinnersOf, standing: np.ndarray, tie_breaks: np.ndarray
    ) -> voting.Record:
        return voting.vote(winners_of, standing, self.votes)

    @property
    def _kept_votes(self) -> int:
        return 0

    def _repeats(
        self,
        record: voting.Record,
        count: Callable[..., voting.Record],
        repeats: int,
        rng: np.random.Generator,
    ) -> np.ndarray:
        # No class leaves, so resampled tallies are multinomial.
        shares = (
            rng.multinomial(self.votes, record.ratio, repeats) / self.votes if repeats else [record.ratio]
        )
        return np.array([shares, shares])


@dataclass(frozen=True)
class OptimizedVote(Voting):
    """§3.6: shrinking rounds drop hopeless classes. Scores rank by rounds survived, then by eq. 3.19.

    Parameters
    ----------
    first_round : int
        P, the votes in the first round.
    decay : float
        α, by which each round shrinks.
    rounds : int
        φ, the most rounds.
    drop : int, optional
        t, the classes dropped after a round. By default, those without a vote in it.
    """

    first_round: int = 200
    decay: float = 0.8
    rounds: int = 10
    drop: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_counts("first_round", "rounds", *([] if self.drop is None else ["drop"]))
        self._require("decay", 0 < self.decay <= 1, "above 0 and at most 1")

    shared_part = Eigentextures.shared_part  # a shortcut is never inherited

    def shortened(self) -> Self:
        return self if self.similarity is None else replace(self, first_round=min(self.first_round, 67))

    @property
    def sizes(self) -> list[int]:
        """The votes in each round."""
        return voting.round_sizes(self.first_round, self.decay, self.rounds)

    @property
    def most_votes(self) -> int:
        return sum(self.sizes)

    def scores_from(self, record: voting.Record) -> np.ndarray:
        return record.survival_scores

    def _hold(
        self, winners_of: voting.WinnersOf, standing: np.ndarray, tie_breaks: np.ndarray
    ) -> voting.Record:
        return voting.optimized_vote(winners_of, standing, self.sizes, self.drop, tie_breaks)
