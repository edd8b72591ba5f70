"""What happens when a query's paper may not be in the library."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from texture_lib.datasets.folders import as_collection
from texture_lib.evaluation.described import Described
from texture_lib.evaluation.splits import one_shot_draws
from texture_lib.library.answers import ACCEPT_FROM
from texture_lib.methods import Method, resolve
from texture_lib.methods.fitted import Fitted, ranking
from texture_lib.parallel import parallel_map
from texture_lib.photographs.photograph import Photograph

__all__ = ["acceptance", "open_set"]


def open_set(images: Any, method: str | Method | None = None, seed: int = 0) -> pd.DataFrame:
    """Put each query of each one-shot draw to each half of that draw's papers.

    Parameters
    ----------
    images : collection, folder, or iterable of paths
        Labelled by metadata or by subfolder.
    method : str or Method, optional
    seed : int

    Returns
    -------
    DataFrame
        One row an answer: whether the query's paper was ``present``, whether the best match was ``right``,
        and that match's ``confidence`` and whether it was ``accepted``.
    """
    name, chosen = method if isinstance(method, str) else "", resolve(method)
    collection = as_collection(images, labels_from_folders=True)
    return of_halves(Described(collection, chosen, {name: chosen}, seed))


def of_halves(described: Described) -> pd.DataFrame:
    """:func:`open_set` for a collection that one method may have described already."""
    collection, rng, rows = described.collection, np.random.default_rng(described.seed), []
    for references, queries in one_shot_draws(collection):
        asked = [(collection.photographs[i], collection.labels[i]) for i in queries]
        for half in filter(len, np.array_split(rng.permutation(references), 2)):
            rows += parallel_map(partial(_answer, described.scorer(half).fitted), asked, "Matching")
    return pd.DataFrame(rows, columns=["present", "right", "confidence", "accepted"])


def acceptance(answers: pd.DataFrame) -> dict[str, float]:
    """How often the verdict names an absent paper, and how often it names a present one rightly.

    Parameters
    ----------
    answers : DataFrame
        From :func:`open_set`.

    Returns
    -------
    dict
        Both, in percent.
    """
    absent, present = answers[~answers["present"]], answers[answers["present"]]
    return {
        "absent, accepted": 100 * absent["accepted"].mean(),
        "present, accepted and right": 100 * (present["accepted"] & present["right"]).mean(),
    }


def _answer(fitted: Fitted, query: tuple[Photograph, Any]) -> tuple[bool, bool, float, bool]:
    photograph, label = query
    fitted = fitted.for_queries([photograph])
    (found,) = fitted.assess(fitted.comparable(photograph))
    best = ranking(found.scores, fitted.seed)[0]
    confidence = np.nan if found.confidences is None else float(found.confidences[best])
    return label in fitted.labels, fitted.labels[best] == label, confidence, confidence >= ACCEPT_FROM
