"""Every image against every other (§3.8)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from texture_lib.datasets.collection import Collection, as_collection
from texture_lib.evaluation.cache import images_digest, remembered
from texture_lib.evaluation.scoring import score_all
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
    inputs = ("matrix", images_digest(collection), leave_out, seed) if cached else None
    stacks = remembered(
        lambda some: matrices_by_protocol(collection, some, [leave_out], seed), named(methods), inputs
    )
    return {name: stack[0] for name, stack in stacks.items()}


def matrices_by_protocol(
    collection: Collection, methods: Mapping[str, Method], leave_out: Sequence[bool], seed: int
) -> dict[str, np.ndarray]:
    """For each method, one matrix for each choice of ``leave_out``, from one pass over the queries."""
    if any(leave_out) and len(collection) < 2:
        raise ValueError("leaving the query out needs at least two images")
    left_out = [[i if each else None for each in leave_out] for i in range(len(collection))]
    return score_all(collection, collection, methods, left_out, seed)
