"""Every image against every other (§3.8)."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from texture_lib.datasets.collection import as_collection
from texture_lib.evaluation.cache import images_digest, remembered
from texture_lib.evaluation.scoring import score_each_other
from texture_lib.library.scale import at_common_scale
from texture_lib.methods import Method, named, resolve


def similarity_matrix(
    images: Any, method: str | Method | None = None, leave_out: bool = False, seed: int = 0
) -> np.ndarray:
    """(M, M) scores of a collection, arrays or paths: row = query, higher is closer. Labels are not used.

    With ``leave_out``, a query is not among its own references: it gets no votes and no share in the
    weights (reading 17). Its place on the diagonal holds zero, or its row's lowest score if that is less.
    """
    return similarity_matrices(images, {"": resolve(method)}, leave_out, seed)[""]


def similarity_matrices(
    images: Any,
    methods: Iterable[str | Method] | Mapping[str, str | Method],
    leave_out: bool = False,
    seed: int = 0,
    cached: bool = False,
) -> dict[str, np.ndarray]:
    """:func:`similarity_matrix` for several methods, which share what work they can.

    With ``cached``, a built-in method's matrix is kept on disk for as long as nothing that made it changes.
    """
    collection = at_common_scale(as_collection(images))
    if leave_out and len(collection) < 2:
        raise ValueError("leaving the query out needs at least two images")
    inputs = ("matrix", images_digest(collection), leave_out, seed) if cached else None
    compute = partial(score_each_other, collection, seed=seed, leave_out=leave_out)
    return remembered(compute, named(methods), inputs)
