"""Which classes are closest to each of a query's votes: to a patch, or to the eigentexture of R patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from texture_lib.core.fast import screen
from texture_lib.core.fast.eigentextures import eigentextures
from texture_lib.core.fast.shortlist import Shortlist, take
from texture_lib.core.fast.similarities import CLASSES_AT_ONCE, Similarities
from texture_lib.core.fast.subspaces import Residuals
from texture_lib.core.precision import tie_tolerance
from texture_lib.core.similarities import Similarity, first_vector
from texture_lib.methods.thesis.dictionary import Dictionary, Eigentextures, runs_of
from texture_lib.methods.thesis.direct import similarity_scores
from texture_lib.parallel import one_blas_thread, thread_map

#: What decides a vote: eq. 3.12 (None), a similarity's name, or a user's function.
Measure = str | Similarity | None

#: Votes in one task. Fixed, so that rounding does not depend on the number of workers.
PATCHES_AT_ONCE, BASES_AT_ONCE = 1500, 32
#: A short round of bases is still cut into this many tasks, or it would run on one core.
FEWEST_TASKS = 4
#: Bases found in one call: enough to share its overhead, few enough to stay in the processor's cache.
STACKED = 4


class Question(NamedTuple):
    """Which of some classes is closest, by one measure and with one of the weightings."""

    measure: Measure
    weighting: int
    classes: np.ndarray  #: increasing positions in ``Dictionary.order``


class QueryVotes:
    """One query's votes, for measures that all take a patch or all take a basis.

    ``corners`` is (votes, patches a vote, 2), and has at least the screen's trial votes. The first ``kept``
    votes stay in memory with their scores, so that any number of questions can be put to them.
    """

    def __init__(
        self,
        method: Eigentextures,
        image: np.ndarray,
        corners: np.ndarray,
        model: Dictionary,
        measures: Sequence[Measure],
        weights: Sequence[np.ndarray],
        kept: int = 0,
    ) -> None:
        self.method, self.image, self.corners = method, np.ascontiguousarray(image), corners
        self.model, self.weights, self.kept = model, np.array(weights), kept
        self.by_patch = None in measures
        # PCA and cosine read the same matrix of cosines, so they are computed as one group.
        both = tuple(each for each in ("pca", "cosine") if each in measures)
        self.group_of = {each: both if each in both else (each,) for each in measures}
        self.groups = list(dict.fromkeys(self.group_of.values()))
        screened = [each for each in self.groups if self._screens(each)]
        self._errors = self._trial(screened) if screened else {}
        self._kept = self._shortlists(self._first_queries(kept)) if kept else {}

    def closest(self, votes: np.ndarray, questions: Sequence[Question]) -> list[np.ndarray]:
        """For each question, marks (votes, its classes). Votes that are kept must come first."""

        def answer(shortlists: dict[tuple, Shortlist], rows: np.ndarray) -> list[np.ndarray]:
            answers = []
            for measure, weighting, classes in questions:
                group = self.group_of[measure]
                kind = 0 if self.by_patch else group.index(measure) * len(self.weights) + weighting
                answers.append(shortlists[group].closest(kind, rows, classes))
            return answers

        def task(run: np.ndarray) -> list[np.ndarray]:
            return answer(self._shortlists(self._queries(run)), np.arange(len(run)))

        known = np.count_nonzero(votes < self.kept)
        parts = [answer(self._kept, votes[:known])] if known else []
        if known < len(votes):
            parts += thread_map(task, self._tasks(votes[known:]))
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def _tasks(self, votes: np.ndarray) -> list[np.ndarray]:
        bases = min(BASES_AT_ONCE, -(-len(votes) // FEWEST_TASKS))
        return runs_of(votes, PATCHES_AT_ONCE if self.by_patch else bases)

    def _first_queries(self, count: int) -> np.ndarray:
        return np.vstack(thread_map(self._queries, self._tasks(np.arange(count))))

    def _queries(self, votes: np.ndarray) -> np.ndarray:
        """Each vote's patch, (votes, d), or the vectors of its basis, (votes, n, d)."""
        if self.by_patch:
            return self.method.cut(self.image, self.corners[votes, 0])
        method, vectors = (
            self.method,
            np.empty((len(votes), *self.model.vectors.shape[1:]), self.method.precision),
        )
        for few, out in zip(runs_of(self.corners[votes], STACKED), runs_of(vectors, STACKED), strict=True):
            patches = method.cut(self.image, few.reshape(-1, 2)).reshape(*few.shape[:2], -1)
            out[:] = eigentextures(patches, method.rank).basis.mT
        return vectors

    def _products(self, queries: np.ndarray, group: tuple) -> screen.Products:
        model = self.model
        if self.by_patch:
            return Residuals.of(queries, model.subspaces)
        # A similarity's first term is always summed in float64.
        tolerances = np.array([tie_tolerance(self.method.precision, 1 - w[0]) for w in self.weights])
        if callable(group[0]):
            return _UsersSimilarity(queries, model.vectors, model.order, group[0], self.weights, tolerances)
        first, present = first_vector(queries.mT) @ model.first_vectors.T, np.any(queries, axis=2)
        return Similarities(queries, model.sorted_vectors, group, self.weights, tolerances, first, present)

    def _shortlists(self, queries: np.ndarray) -> dict[tuple, Shortlist]:
        shortlists = {}
        for group in self.groups:
            products = self._products(queries, group)
            rough = (
                [screen.stage(products, self._screen, self._errors[group])] if group in self._errors else []
            )
            kinds = 1 if self.by_patch else len(group) * len(self.weights)
            shortlists[group] = Shortlist(rough + products.stages, kinds, len(queries), len(self.model))
        return shortlists

    def _screens(self, group: tuple) -> bool:
        if self.method.precision == "float64" or callable(group[0]):
            return False
        classes, rank, length = self.model.vectors.shape
        return screen.is_worthwhile(classes * (1 if group == ("eros",) else rank), length)

    @property
    def _screen(self) -> screen.Screen:
        return self.model.patch_screen if self.by_patch else self.model.basis_screen

    @one_blas_thread()
    def _trial(self, groups: Sequence[tuple]) -> dict[tuple, screen.Errors]:
        queries, found = self._first_queries(screen.TRIAL_VOTES), {}
        for group in groups:
            trial = self._products(queries, group)
            runs = runs_of(np.arange(len(self.model)), CLASSES_AT_ONCE)
            parts = thread_map(partial(trial.scores, np.arange(len(queries))), runs)
            found[group] = screen.measure_errors(trial, np.dstack([each[0] for each in parts]), self._screen)
        return {group: errors for group, errors in found.items() if errors}


@dataclass(frozen=True, eq=False)
class _UsersSimilarity(screen.Products):
    """A user's function gets the references in the order that the user gave."""

    order: np.ndarray
    function: Similarity
    weights: np.ndarray
    tolerances: np.ndarray

    def scores(self, votes: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        given, back = np.unique(self.order[classes], return_inverse=True)
        bases, queries = take(self.references, given).mT, take(self.queries, votes).mT
        rows = [[similarity_scores(self.function, each, bases, w) for each in queries] for w in self.weights]
        scores = np.array(rows, np.float64)[..., back]
        return scores, np.abs(np.nan_to_num(scores)) * (self.tolerances[:, None, None] / 2)
