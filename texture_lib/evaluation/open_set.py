"""What happens when a query's paper may not be in the library."""

from typing import Any

import numpy as np
import pandas as pd

from texture_lib.datasets.collection import as_collection
from texture_lib.evaluation.protocols import one_shot_draws
from texture_lib.library import Library, Query
from texture_lib.methods import Method
from texture_lib.parallel import parallel_map


def open_set(images: Any, method: str | Method | None = None, seed: int = 0) -> pd.DataFrame:
    """One row for each query of each one-shot draw against each half of that draw's papers.

    The columns say whether its paper was ``present``, whether the best match was ``right``, and that
    match's ``confidence`` and whether it was ``accepted``.
    """
    collection = as_collection(images)
    rng, rows = np.random.default_rng(seed), []
    for references, queries in one_shot_draws(collection):
        for half in np.array_split(rng.permutation(references), 2):
            if len(half):
                rows += _answers(
                    Library.build(collection.subset(half), method, seed=seed), collection, queries
                )
    return pd.DataFrame(rows, columns=["present", "right", "confidence", "accepted"])


def acceptance(answers: pd.DataFrame) -> dict[str, float]:
    """In percent: queries of absent papers that were accepted, and of present ones accepted and right."""
    absent, present = answers[~answers["present"]], answers[answers["present"]]
    return {
        "absent, accepted": 100 * absent["accepted"].mean(),
        "present, accepted and right": 100 * (present["accepted"] & present["right"]).mean(),
    }


def _answers(library: Library, collection: Any, queries: np.ndarray) -> list[tuple[bool, bool, float, bool]]:
    simulated = bool(library.simulated.all())  # a collection's own images are as simulated as it is

    def answer(i: int) -> tuple[bool, bool, float, bool]:
        best = library.match(Query.of(collection[i], simulated=simulated), top=1).iloc[0]
        label = collection.labels[i]
        return label in library.labels, best["label"] == label, best["confidence"], bool(best["accepted"])

    return parallel_map(answer, queries.tolist(), "Matching")
