"""Changes that are common and large, but known: compression, a tone curve, and a turn under the lamp.

Each reference records what each would do to its statistics. A query is forgiven a difference of that kind.
"""

import io
from typing import Any

import numpy as np
import scipy
from PIL import Image

from texture_lib.methods.signature import metric, pyramid
from texture_lib.methods.signature.retakes import waves
from texture_lib.photographs.pixels import central_crop

#: How many variants there are, and how many of them come first and are compressed.
VARIANTS, COMPRESSED = 7, 2
#: They are made from a central square of this many pixels.
SIDE = 256
#: JPEG codes an image in squares of this side.
BLOCK = 8


def variants(grey: np.ndarray, brightness: float) -> np.ndarray:
    """(VARIANTS, levels, D): how the statistics of a flattened image move, under one change at a time.

    Two are JPEG files, two have another tone curve, and three are what a quarter turn under the lamp does.
    """
    square = central_crop(grey, min(SIDE, *grey.shape))
    changed = [_compressed(square * brightness, quality) / (brightness or 1) for quality in (50, 80)]
    changed += [square**0.5, square**2, _lit_from_the_side(square)]
    # Under raking light, a surface's grain that ran across the beam looks stretched once it runs along it.
    changed += [_stretched(square, 1.2), _stretched(square.T, 1.2).T]
    images = [np.maximum(each, 0, dtype=np.float32) for each in (square, *changed)]
    found = pyramid.measure(images, pyramid.USUAL_LEVELS)[0]
    return found[1:] - found[0]


def variants_of(description: Any) -> np.ndarray:
    """A description of format 1 has none, so its retakes and a change of contrast stand in."""
    if "variants" in description:
        return description["variants"]
    retakes = description["retakes"][:, : pyramid.USUAL_LEVELS]
    found = retakes[np.arange(-VARIANTS, 0) % len(retakes)]
    found[-1] = 0
    found[-1, :, [0, 1, 2, -1]] = 1  # the logarithms of energy
    return found


def at_levels(changes: np.ndarray, levels: int) -> np.ndarray:
    """Coarser levels are taken to change as the last one that was measured."""
    return changes[..., np.minimum(np.arange(levels), changes.shape[-2] - 1), :]


def explained(query: np.ndarray, changes: np.ndarray, space: metric.Space, some: np.ndarray) -> np.ndarray:
    """(2, M): the logarithm of how much closer ``some`` references come to a query, by a blend of variants.

    The first row allows compression, and the second a tone curve and a turn.
    """
    levels = min(len(query), len(space["lengths"]))
    size = query[:levels].size
    whitening = space["whitenings"][1, :size, :size]
    white = (query[:levels] - metric.as_queries(space, some)[:, :levels]).reshape(-1, size) @ whitening
    bases = at_levels(changes[some], levels).astype(np.float32).reshape(-1, size) @ whitening
    before, found = np.vecdot(white, white) / size + 1e-6, np.zeros((2, len(changes)))
    for row, basis in enumerate(np.split(bases.reshape(len(some), -1, size), [COMPRESSED], axis=1)):
        # A ridge regression, so that the blend cannot be very large.
        gram = basis @ basis.mT + 30 * before[:, None, None] * np.eye(basis.shape[1])
        along = basis @ white[..., None]
        found[row, some] = -np.log1p(-(along * np.linalg.solve(gram, along)).sum(axis=(1, 2)) / size / before)
    return found


def blockiness(grey: np.ndarray) -> float:
    """The logarithm of how much steeper a flattened image is at JPEG's block edges than between them."""
    ratios = []
    for each in (square := central_crop(grey, 2 * SIDE), square.T):
        steps = np.abs(np.diff(each)).mean(axis=0)
        by_place = steps[: len(steps) // BLOCK * BLOCK].reshape(-1, BLOCK).mean(axis=0) + 1e-6
        ratios.append(by_place.max() / np.median(by_place))
    return float(np.log(min(ratios)))


def _compressed(square: np.ndarray, quality: int) -> np.ndarray:
    file = io.BytesIO()
    Image.fromarray((255 * square.clip(0, 1)).round().astype(np.uint8)).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file), np.float32) / 255


def _lit_from_the_side(square: np.ndarray) -> np.ndarray:
    """A lamp shows each wave of the relief by the cosine of their angle; this swaps that for the sine."""
    spectrum, (frequency, doubled) = scipy.fft.rfft2(square), waves(len(square))
    lamp = np.angle(np.sum(np.abs(spectrum) ** 2 * frequency * np.exp(1j * doubled)))
    gain = np.sqrt((1.2 - np.cos(doubled - lamp)) / (1.2 + np.cos(doubled - lamp)))
    gain[0, 0] = 1
    return scipy.fft.irfft2(spectrum * gain, square.shape)


def _stretched(square: np.ndarray, factor: float) -> np.ndarray:
    side = len(square)
    wide = Image.fromarray(square).resize(
        (round(side * factor), round(side / factor)), Image.Resampling.BICUBIC
    )
    return central_crop(np.pad(np.asarray(wide), [(0, side - wide.height), (0, 0)], "symmetric"), side)
