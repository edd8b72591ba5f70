"""Chapter 5's experiment: classify every image many times, with and without itself among the references."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from texture_lib.datasets.collection import Collection, Source, as_collection
from texture_lib.evaluation.cache import images_digest, remembered
from texture_lib.evaluation.scoring import Job, Panel, jobs_of, panels, ranked_last
from texture_lib.library import steps
from texture_lib.library.describing import prepared
from texture_lib.library.scale import at_common_scale
from texture_lib.methods import Method, named
from texture_lib.methods.thesis import Vote, Voting
from texture_lib.methods.thesis.hearing import Hearing
from texture_lib.parallel import parallel_map

#: The two protocols, along the first axis of a trial's arrays (reading 17).
LEFT_OUT, LEFT_IN = 0, 1
#: A direct similarity has no votes to resample, so it is really rerun, once for this many repeats.
REPEATS_PER_RERUN = 10


class Trial(NamedTuple):
    """One method's results, each shaped (protocol, query, reference)."""

    scores: np.ndarray  #: the similarity matrix
    firsts: np.ndarray  #: the share of the repeats in which each reference came first
    firsts_by_ratio: np.ndarray  #: the same when eq. 3.19 alone ranks the classes (reading 12)
    seconds: float  #: for one query, with the method running alone


def run_trials(
    images: Any,
    methods: Iterable[str | Method] | Mapping[str, str | Method],
    repeats: int = 100,
    seed: int = 0,
    cached: bool = False,
) -> dict[str, Trial]:
    """Every method's trial. With ``cached``, each query's result is kept, so an interrupted run resumes.

    Voting is repeated by resampling its recorded votes (reading 18), and the thesis's other methods by
    drawing the query's patches again. Any other method runs once.
    """
    collection = at_common_scale(as_collection(images))
    if len(collection) < 2:
        raise ValueError("a trial needs at least two images")
    inputs = ("trial", images_digest(collection), repeats, seed) if cached else None
    results = remembered(partial(_run, collection, repeats, seed, inputs), named(methods), inputs)
    return {name: Trial._make([*each["arrays"], float(each["seconds"])]) for name, each in results.items()}


def _run(
    collection: Collection, repeats: int, seed: int, inputs: Any, methods: dict[str, Method]
) -> dict[str, np.ndarray]:
    results = {}
    for panel in panels(collection, methods, seed):
        rows = parallel_map(
            partial(_remembered_query, panel, repeats, inputs), jobs_of(collection), "Scoring"
        )
        for name, seconds in panel.seconds(collection).items():
            arrays = np.stack([row[name] for row in rows], axis=2)
            results[name] = np.array((arrays, seconds), [("arrays", float, arrays.shape), ("seconds", float)])
    return results


def _remembered_query(panel: Panel, repeats: int, inputs: Any, job: Job) -> dict[str, np.ndarray]:
    position, (source, name) = job

    def compute(methods: dict[str, Method]) -> dict[str, np.ndarray]:
        return _query(replace(panel, methods=methods), source, name, position, repeats)

    return remembered(compute, panel.methods, inputs and (*inputs, position))


def _query(panel: Panel, source: Source, name: str, position: int, repeats: int) -> dict[str, np.ndarray]:
    """For each method, (scores, firsts, firsts by ratio) × protocol × reference."""
    left_out = [position, None]
    if not panel.shares_hearings:
        scores = panel.scores_of(source, name, position, left_out)[0]
        firsts = _firsts(scores[None], position)
        return dict.fromkeys(panel.methods, np.array([scores, firsts, firsts]))

    results, image = {}, prepared(source, name, panel.colour)
    seeds = range(panel.seed, panel.seed + max(1, repeats // REPEATS_PER_RERUN))
    hearings = [panel.hear(image, left_out, seed) for seed in seeds]
    for key, method in panel.methods.items():
        with steps.naming(name):
            runs = hearings[:1] if isinstance(method, Voting) else hearings
            ranked = by_ratio = np.array(
                [[run.scores(method, k) for k in (LEFT_OUT, LEFT_IN)] for run in runs]
            )
        scores = ranked_last(ranked[0].copy(), left_out)
        if isinstance(method, Voting) and repeats:
            ranked, by_ratio = _resampled(hearings[0], method, repeats)
        results[key] = np.array([scores, _firsts(ranked, position), _firsts(by_ratio, position)])
    return results


def _resampled(hearing: Hearing, method: Voting, repeats: int) -> tuple[np.ndarray, np.ndarray]:
    """Scores and plain ratios of elections on resampled votes, each (repeats, protocol, reference)."""
    rng = np.random.default_rng(hearing.seed)
    if isinstance(method, Vote):
        # No class leaves, so a vote always has the same winner, and resampling the tallies is enough.
        shares = [hearing.scores(method, k) for k in (LEFT_OUT, LEFT_IN)]
        drawn = rng.multinomial(method.votes, shares, (repeats, 2)) / method.votes
        return drawn, drawn
    records = [[hearing.record(method, k, rng) for k in (LEFT_OUT, LEFT_IN)] for _ in range(repeats)]
    both = np.array([[(method.scores_from(each), each.ratio) for each in pair] for pair in records])
    return both[:, :, 0], both[:, :, 1]


def _firsts(runs: np.ndarray, position: int) -> np.ndarray:
    """The share of the runs that each reference tops; those that tie for the top share the run."""
    runs = runs.astype(float)
    runs[:, LEFT_OUT, position] = -np.inf
    top = runs == runs.max(axis=2, keepdims=True)
    return np.mean(top / top.sum(axis=2, keepdims=True), axis=0)
