"""A metric in which a difference counts for little if one paper shows it too, learned from the references.

A reference is a series of rows, half an octave apart (saved as "rungs"). Every second row from any start
is one view of it, laid out like a query: one row a level.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from texture_lib.parallel import thread_map

#: One metric and the references in it, as arrays, so that it can be saved.
Space = dict[str, np.ndarray]
type Differences = Sequence[np.ndarray] | np.ndarray

#: References in one matrix product, which bounds the memory.
AT_ONCE = 256
#: References that one thread scores at a time.
SCORED_AT_ONCE = 1250
#: See :func:`anchor`.
ANCHOR, FEW = 0.25, 5


def views(series: np.ndarray, levels: int) -> np.ndarray:
    """(M, rows, D) as (M, views, levels · D). The middle view is the image as it was taken."""
    count = series.shape[1] - 2 * (levels - 1)
    chosen = np.arange(count)[:, None] + 2 * np.arange(levels)
    return series[:, chosen].reshape(len(series), count, -1)


def scatter(differences: Differences, levels: int) -> np.ndarray:
    """The mean of d dᵀ over every row d of each (rows, levels, D) array."""
    total, count = np.zeros(()), 0
    for start in range(0, len(differences), AT_ONCE):
        rows = np.concatenate([each[:, :levels] for each in differences[start : start + AT_ONCE]], dtype="f4")
        rows = rows.reshape(len(rows), -1)
        total, count = total + rows.T @ rows, count + len(rows)
    return total / count


def between_views(series: np.ndarray, levels: int) -> np.ndarray:
    """The scatter of half an octave's change of magnification, over at most ``AT_ONCE`` references."""
    steps = np.diff(views(series[:: -(-len(series) // AT_ONCE)], levels), axis=1)
    return scatter(list(steps.reshape(*steps.shape[:2], levels, -1)), levels)


def between_images(taken: np.ndarray, papers: np.ndarray) -> np.ndarray | float:
    """The scatter between images of one paper, (M, levels, D), weighted by the share that have a partner."""
    order = np.argsort(papers, kind="stable")
    pairs = np.flatnonzero(np.diff(papers[order]) == 0)
    if not len(pairs):
        return 0.0
    steps = taken[order[pairs + 1]] - taken[order[pairs]]
    return scatter(list(steps[:, None]), taken.shape[1]) * len(pairs) / len(papers)


def uninformative(taken: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """For each statistic, its variance by chance over its variance between references: near 1 if it is noise.

    ``areas`` is the scatter of quarters about their whole, which is three times that by chance.
    """
    unsure = 2 / (len(taken) + 1)  # with few references, lean towards a middling answer
    between = taken.reshape(len(taken), -1).var(axis=0, ddof=len(taken) > 1) / (np.diag(areas) / 3 + 1e-9)
    return 1 / ((1 - unsure) * between + unsure * 3)


def whitening(within: np.ndarray, ridge: np.ndarray | float) -> np.ndarray:
    """W with Wᵀ C W = I, where C is ``within`` with its diagonal raised by the share ``ridge``.

    W is triangular, so the first levels of a whitened vector depend on the first levels alone.
    """
    raised = within + np.diag(ridge * np.diag(within) + 1e-7)
    lower = scipy.linalg.cholesky(raised, lower=True)
    return scipy.linalg.solve_triangular(lower, np.eye(len(lower)), lower=True).T.astype(np.float32)


def grams(rows: Differences, whitenings: np.ndarray, levels: int) -> np.ndarray:
    """(levels, whitenings, M, rows, rows): whitened products up to each level, of M × (rows, levels, D)."""
    found = []
    for start in range(0, len(rows), AT_ONCE):
        some = np.array([each[:, :levels] for each in rows[start : start + AT_ONCE]], np.float32)
        size = levels * some.shape[3]
        white = (some.reshape(-1, size) @ whitenings[:, :size, :size]).reshape(-1, *some.shape)
        by_level = np.moveaxis(white, 3, 0)
        found.append((by_level @ by_level.mT).cumsum(axis=0))
    return np.concatenate(found, axis=2)


def squares(rows: Differences, whitenings: np.ndarray, levels: int) -> np.ndarray:
    """(levels, whitenings, rows, M): the squared lengths among those."""
    return np.einsum("lwmrr->lwrm", grams(rows, whitenings, levels))


def _as_if_unseen(products: np.ndarray, count: int) -> np.ndarray:
    """The mean square of some of the ``count`` rows that a whitening was made from, had it not seen them.

    With few references it shrinks their own rows far more than a query's. This is Woodbury's identity.
    """
    values = np.linalg.eigvalsh(products)
    return np.mean(values / np.maximum(1 - values / count, 1e-4), axis=-1)


def space(
    series: np.ndarray,
    levels: int,
    whitenings: Sequence[np.ndarray],
    areas: Differences,
    retakes: Differences,
) -> Space:
    """The references, with the squared lengths of their views and of what a quarter and a retake change."""
    mean = views(series.mean(axis=0, keepdims=True, dtype=float), levels)[0].mean(axis=0).astype(np.float32)
    stacked = np.stack(whitenings)
    parts = (
        views(series[start : start + AT_ONCE], levels) - mean for start in range(0, len(series), AT_ONCE)
    )
    lengths = [squares(part.reshape(*part.shape[:2], levels, -1), stacked, levels) for part in parts]
    return {
        "rungs": series,
        "centre": mean,
        "whitenings": stacked,
        "anchor": np.array(anchor(len(series))),
        "lengths": np.concatenate(lengths, axis=3),
        "areas": _as_if_unseen(grams(areas, stacked, levels), 4 * len(series)),
        "retakes": squares(retakes, stacked, levels).mean(axis=2),
    }


def anchor(references: int) -> float:
    """The square of one more coordinate, equal for all images, as a share of the number of statistics.

    Without it, two images of one paper would point opposite ways from the mean of a library of just
    those two. It grows as references get fewer, because their mean and their metric then say less.
    """
    return ANCHOR * (1 + (FEW / references) ** 2)


def subset(space: Space, among: Any) -> Space:
    """The same metric, with only some of the references."""
    some = {key: space[key][..., among] for key in ("lengths", "areas", "retakes")}
    return space | some | {"rungs": space["rungs"][among]}


def cosines_and_distances(queries: np.ndarray, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Anchored cosines and mean squared differences, (views, whitenings, Q, M), for queries (Q, levels, D).

    A query with fewer levels than the references is compared on those that it has.
    """
    levels = min(queries.shape[1], len(space["lengths"]))
    series, lengths = space["rungs"], space["lengths"][levels - 1].swapaxes(0, 1)[:, :, None]
    count, width = len(lengths), series.shape[2]
    size = levels * width
    mean, whitenings = space["centre"][:size], space["whitenings"][:, :size, :size]
    white = (queries[:, :levels].reshape(len(queries), size) - mean) @ whitenings
    # Whitening the query twice spares the references: (Wᵀx)·(Wᵀz) = (WWᵀx)·z.
    dual = white @ whitenings.swapaxes(1, 2)
    dots = np.empty((count, *dual.shape[:2], len(series)), np.float32)
    dots[:] = -(dual @ mean)[..., None]
    by_level = dual.reshape(-1, levels, width).swapaxes(0, 1)

    def add_products(start: int) -> None:
        some = slice(start, start + SCORED_AT_ONCE)
        for row in range(count + 2 * (levels - 1)):  # each is read once, for all the views that it is part of
            used = [k for k in range(levels) if 0 <= row - 2 * k < count]
            products = by_level[used].reshape(-1, width) @ series[some, row].T
            for k, product in zip(used, products.reshape(len(used), *dual.shape[:2], -1), strict=True):
                dots[row - 2 * k, ..., some] += product

    thread_map(add_products, range(0, len(series), SCORED_AT_ONCE))
    own, lift = np.vecdot(white, white)[..., None], float(space["anchor"]) * size
    return (dots + lift) / np.sqrt((own + lift) * (lengths + lift)), (own + lengths - 2 * dots) / size


def as_queries(space: Space, among: Any) -> np.ndarray:
    """Some references as they were taken, shaped as queries are."""
    levels, series = len(space["lengths"]), space["rungs"]
    first = (series.shape[1] + 1) // 2 - levels
    return series[among, first : first + 2 * levels : 2]
