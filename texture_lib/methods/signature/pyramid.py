"""An image's statistics at several magnifications. Level k is the image shrunk 2^k times."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import scipy

from texture_lib.methods.signature.statistics import statistics
from texture_lib.parallel import thread_map
from texture_lib.photographs.pixels import central_crop

#: A level counts if it is at least this many pixels each way.
LEVEL_SIDE = 28
USUAL_LEVELS, MOST_LEVELS = 3, 5
#: Only this much of the middle is enlarged.
ENLARGED_SIDE = 384


def depth(grey: np.ndarray) -> int:
    """How many levels the image is large enough for."""
    return int(np.clip(1 + np.log2(min(grey.shape) / LEVEL_SIDE), 1, MOST_LEVELS))


def resized(grey: np.ndarray, factor: float) -> np.ndarray:
    """Pillow's bicubic resize, as two sparse products, which are about three times quicker on floats."""
    down, across = (_bicubic(side, max(1, round(side * factor))) for side in grey.shape)
    return np.maximum((across @ (down @ grey).T).T, 0, order="C")


@lru_cache(maxsize=128)
def _bicubic(old: int, new: int) -> scipy.sparse.csr_array:
    """(new, old): each new pixel's weights, by Keys's kernel, widened when it shrinks."""
    widening, centres = max(1, old / new), (np.arange(new)[:, None] + 0.5) * old / new
    pixels = np.floor(centres - 2 * widening).astype(int) + np.arange(int(4 * widening) + 2)
    x = np.abs(pixels + 0.5 - centres) / widening
    weights = np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((-0.5 * x + 2.5) * x - 4) * x + 2)
    used = (x < 2) & (pixels >= 0) & (pixels < old)
    weights /= weights.sum(axis=1, where=used, keepdims=True)
    return scipy.sparse.csr_array((weights[used], (used.nonzero()[0], pixels[used])), (new, old), np.float32)


def octaves(greys: Sequence[np.ndarray], levels: int | None = None) -> list[Sequence[np.ndarray]]:
    """The images at each level; by default, at as many as they are large enough for."""
    found = [greys]
    for _ in range((levels or depth(greys[0])) - 1):
        found.append([resized(grey, 0.5) for grey in found[-1]])
    return found


def measure(greys: Sequence[np.ndarray], levels: int) -> np.ndarray:
    """(5, images, levels, statistics) for images of one size: the whole of each, and then its quarters."""
    return measure_octaves(octaves(greys, levels))


def measure_octaves(shrunk: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """:func:`measure` for what :func:`octaves` gave."""
    return np.stack(thread_map(statistics, shrunk), axis=2)


def half_octaves(grey: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """The statistics at levels −1, −½, 0, ½ … ``levels``, and the quarters' at levels 0 … ``levels`` − 1.

    Every second row from any start is what :func:`measure` gives from another distance.
    """
    whole = measure([grey], levels + 1)[:, 0]
    series = np.empty((2 * levels + 3, whole.shape[2]), np.float32)
    series[:2] = [
        statistics([resized(central_crop(grey, ENLARGED_SIDE), zoom)])[0, 0] for zoom in (2, 2**0.5)
    ]
    series[2::2] = whole[0]
    series[3::2] = measure([resized(grey, 0.5**0.5)], levels)[0, 0]
    return series, whole[1:, :levels]
