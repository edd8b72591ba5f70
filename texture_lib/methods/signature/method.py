"""The `signature` method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from texture_lib.images import to_grey
from texture_lib.methods.base import Method, stack
from texture_lib.methods.signature.statistics import level_groups


def _rows(grey: np.ndarray) -> np.ndarray:
    rows = []
    for _ in range(3):
        level = np.pad(grey, [(0, max(0, 20 - size)) for size in grey.shape], mode="symmetric")
        rows += [value for key, value in level_groups(level).items() if key != "direction"]
        level = level[: len(level) // 2 * 2, : level.shape[1] // 2 * 2]
        grey = (level[::2, ::2] + level[1::2, ::2] + level[::2, 1::2] + level[1::2, 1::2]) / 4
    return np.hstack(rows).astype(np.float32)


def _centre(image: np.ndarray) -> np.ndarray:
    top, left = (max(0, size - 512) // 2 for size in image.shape[:2])
    return np.maximum(to_grey(image[top : top + 512, left : left + 512]), 0).astype(np.float32)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9)


@dataclass(frozen=True)
class Signature(Method):
    """Texture statistics, compared after whitening by how they vary within one paper."""

    fitted_once = True
    transductive = True

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> Any:
        grey = _centre(image)
        rows = _rows(grey)
        copies = [scipy.ndimage.gaussian_filter(grey, 0.8), grey[::-1].T.copy()]
        copies += [np.abs(grey + rng.normal(0, 0.01, grey.shape).astype(np.float32))]
        changes = np.vstack([rows[1:], *(_rows(copy)[1:] for copy in copies)]) - rows[0]
        return {"whole": rows[0], "changes": changes}

    def fit(self, descriptions: Sequence[Any], labels: Sequence[Any], rng: np.random.Generator) -> Any:
        parts = stack(descriptions)
        changes = parts["changes"].reshape(-1, parts["whole"].shape[1]).astype(float)
        within = changes.T @ changes / len(changes)
        within += np.diag(0.2 * np.diag(within) + 1e-6)
        whitening = np.linalg.inv(np.linalg.cholesky(within)).T
        centre = parts["whole"].mean(0)
        return {"whitening": whitening, "centre": centre, "points": (parts["whole"] - centre) @ whitening}

    def score(self, image: np.ndarray, model: Any, rng: np.random.Generator) -> np.ndarray:
        query = (_rows(_centre(image))[0] - model["centre"]) @ model["whitening"]
        return _unit(model["points"]) @ _unit(query)

    def confidence(self, scores: np.ndarray, model: Any) -> np.ndarray:
        return 1 / (1 + np.exp(-12 * (scores - 0.55)))
