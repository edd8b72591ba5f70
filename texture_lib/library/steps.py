"""A method's steps, each with its own random stream, and with defaults for those that it leaves out.

A user's method need not derive from ``Method``, so nothing calls a step except through here.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from texture_lib.methods.base import Method, stream


def describe(method: Method, image: np.ndarray, seed: int, name: str) -> Any:
    """The description of one reference; errors carry its name."""
    with naming(name):
        return method.describe(image, stream(seed, "reference"))


def fit(method: Method, descriptions: Sequence[Any], labels: Sequence[Any], seed: int) -> Any:
    """The model of these references."""
    return _step(method, "fit")(descriptions, labels, stream(seed, "fit"))


def score(
    method: Method, image: np.ndarray, model: Any, seed: int, name: str, count: int | None = None
) -> np.ndarray:
    """One score for each of ``count`` references; errors carry the query's name."""
    with naming(name):
        return _checked(method.score(image, model, stream(seed, "query")), count)


def assess(
    method: Method, image: np.ndarray, model: Any, seed: int, name: str, count: int
) -> tuple[np.ndarray, np.ndarray | None]:
    """The scores, and the chance that the query is each reference's paper if the method can say."""
    with naming(name):
        scores, chances = _step(method, "assess")(image, model, stream(seed, "query"))
        return _checked(scores, count), None if chances is None else _checked(chances, count).astype(float)


def _checked(given: Any, count: int | None) -> np.ndarray:
    scores = np.asarray(given)
    if count is not None and scores.shape != (count,):
        raise ValueError(f"the method gave scores of shape {scores.shape} for {count} references")
    if np.isnan(scores).any():
        raise ValueError("the method gave NaN for a score")
    return scores


def _step(method: Method, name: str) -> Any:
    return getattr(method, name, partial(getattr(Method, name), method))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put an image's name in front of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error
