"""A cosine in which a difference counts for little if one paper shows it too, learned from the references.

A reference is a ladder of rows, half an octave apart. Every second rung from any start is one view of
it, laid out like a query: one row a level.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

#: One metric and the references in it, as arrays, so that it can be saved.
Space = dict[str, np.ndarray]

#: References in one matrix product, which bounds the memory.
AT_ONCE = 256
#: See :func:`anchor`.
ANCHOR, FEW = 0.25, 5


def views(rungs: np.ndarray, levels: int) -> np.ndarray:
    """(M, rungs, D) as (M, views, levels · D). The middle view is the image as it was taken."""
    count = rungs.shape[1] - 2 * (levels - 1)
    chosen = np.arange(count)[:, None] + 2 * np.arange(levels)
    return rungs[:, chosen].reshape(len(rungs), count, -1)


def scatter(differences: Sequence[np.ndarray] | np.ndarray, levels: int) -> np.ndarray:
    """The mean of d dᵀ over every row d of each (rows, levels, D) array."""
    total, count = np.zeros(()), 0
    for start in range(0, len(differences), AT_ONCE):
        rows = np.concatenate([each[:, :levels] for each in differences[start : start + AT_ONCE]], dtype="f4")
        rows = rows.reshape(len(rows), -1)
        total, count = total + rows.T @ rows, count + len(rows)
    return total / count


def between_views(rungs: np.ndarray, levels: int) -> np.ndarray:
    """The scatter of half an octave's change of magnification, over at most ``AT_ONCE`` references."""
    steps = np.diff(views(rungs[:: -(-len(rungs) // AT_ONCE)], levels), axis=1)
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


def whitening(within: np.ndarray, doubt: np.ndarray | float) -> np.ndarray:
    """W with Wᵀ C W = I, where C is ``within`` with its diagonal raised by the share ``doubt``.

    W is triangular, so the first levels of a whitened vector depend on the first levels alone.
    """
    raised = within + np.diag(doubt * np.diag(within) + 1e-7)
    lower = scipy.linalg.cholesky(raised, lower=True)
    return scipy.linalg.solve_triangular(lower, np.eye(len(lower)), lower=True).T.astype(np.float32)


def space(rungs: np.ndarray, levels: int, whitenings: Sequence[np.ndarray]) -> Space:
    """The references, with each view's squared length under each whitening, up to each level."""
    centre = views(rungs.mean(axis=0, keepdims=True, dtype=float), levels)[0].mean(axis=0).astype(np.float32)
    lengths = []
    for start in range(0, len(rungs), AT_ONCE):
        seen = views(rungs[start : start + AT_ONCE], levels) - centre
        white = (seen.reshape(-1, len(centre)) @ whitenings).reshape(
            -1, *seen.shape[:2], levels, rungs.shape[2]
        )
        lengths.append(np.vecdot(white, white).cumsum(axis=3).transpose(3, 0, 2, 1))
    by_level = np.concatenate(lengths, axis=3)  # (levels, whitenings, views, M)
    return {
        "rungs": rungs,
        "centre": centre,
        "whitenings": np.stack(whitenings),
        "lengths": by_level,
        "anchor": np.array(anchor(len(rungs))),
    }


def anchor(references: int) -> float:
    """The square of one more coordinate, equal for all images, as a share of the number of statistics.

    Without it, two images of one paper would point opposite ways from the centre of a library of just
    those two. It grows as references get fewer, because their centre and their metric then mean less.
    """
    return ANCHOR * (1 + (FEW / references) ** 2)


def subset(space: Space, among: Any) -> Space:
    """The same metric, with only some of the references."""
    return space | {"rungs": space["rungs"][among], "lengths": space["lengths"][:, :, :, among]}


def cosines(queries: np.ndarray, space: Space) -> np.ndarray:
    """(views, Q, M) for queries shaped (Q, levels, D): the mean over the whitenings of the anchored cosine.

    A query with fewer levels than the references is compared on those that it has.
    """
    levels = min(queries.shape[1], len(space["lengths"]))
    rungs, lengths = space["rungs"], space["lengths"][levels - 1]
    size = levels * rungs.shape[2]
    centre, whitenings = space["centre"][:size], space["whitenings"][:, :size, :size]
    white = (queries[:, :levels].reshape(len(queries), size) - centre) @ whitenings
    # Whitening the query twice spares the references: (Wᵀx)·(Wᵀz) = (WWᵀx)·z.
    dual = white @ whitenings.swapaxes(1, 2)
    count, width = lengths.shape[1], rungs.shape[2]
    dots = np.empty((count, *dual.shape[:2], len(rungs)), np.float32)
    lift = float(space["anchor"]) * size
    dots[:] = (lift - dual @ centre)[..., None]
    by_level = dual.reshape(-1, levels, width).swapaxes(0, 1)
    for rung in range(count + 2 * (levels - 1)):  # each is read once, for all the views that it is part of
        used = [k for k in range(levels) if 0 <= rung - 2 * k < count]
        products = by_level[used].reshape(-1, width) @ rungs[:, rung].T
        for k, product in zip(used, products.reshape(len(used), *dots.shape[1:]), strict=True):
            dots[rung - 2 * k] += product
    dots *= (np.vecdot(white, white) + lift)[..., None] ** -0.5
    dots *= (lengths.swapaxes(0, 1)[:, :, None] + lift) ** -0.5
    return dots.mean(axis=1)


def as_queries(space: Space, among: Any) -> np.ndarray:
    """Some references as they were taken, shaped as :func:`cosines` wants its queries."""
    levels = len(space["lengths"])
    seen = views(space["rungs"][among], levels)
    return seen[:, seen.shape[1] // 2].reshape(len(seen), levels, -1)
