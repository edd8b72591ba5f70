"""Copies of a photograph, changed as a second photograph of the same paper might be.

The limits are our choice. Each change is drawn evenly between them.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import scipy
from PIL import Image

ZOOM = 0.15  # as a logarithm, like the stretch, the contrast and the gamma
STRETCH = 0.2
BLUR = (-0.35, 1.2)  # pixels; a negative blur sharpens
#: How much a moved lamp strengthens one direction of the texture, as a logarithm.
RELIGHT = 0.5
CONTRAST = 0.35
GAMMA = 0.3
SLOPE = 0.2  # of the brightness, from the centre to an edge
NOISE = 0.03  # of the brightness, but no more than would bury a faint texture


def retakes(grey: np.ndarray, count: int, side: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """``count`` squares from anywhere in a float32 grey image, each turned, refocused and relit.

    The random numbers are drawn at once, and the squares are made on demand, in whichever thread asks.
    """
    # A Latin hypercube: few copies still cover the range of every change.
    draws = (rng.permuted(np.tile(np.arange(count), (13, 1)), axis=1).T + 0.5) / count
    noise = rng.standard_normal((side, side), np.float32)
    return (
        _exposed(_refocused(_moved(grey, side, *draw[:6]), *draw[6:10]), noise, *draw[10:])
        for draw in draws.tolist()
    )


@lru_cache(maxsize=4)
def waves(side: int) -> tuple[np.ndarray, np.ndarray]:
    """The frequency of each wave in a square's ``rfft2``, in cycles a pixel, and twice its angle."""
    down, across = np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)
    return np.hypot(down, across).astype(np.float32), 2 * np.arctan2(down, across).astype(np.float32)


def _between(low: float, high: float, draw: float) -> float:
    return low + draw * (high - low)


def _turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _moved(grey: np.ndarray, side: int, *draws: float) -> np.ndarray:
    """Another place, turn, distance and tilt of the camera. Past its edges, the image is mirrored."""
    across, down, turn, axis, zoom, stretch = draws
    scales = np.exp(_between(-ZOOM, ZOOM, zoom) + np.array([0.5, -0.5]) * STRETCH * stretch)
    matrix = _turn(np.pi * axis) * scales @ _turn(2 * np.pi * turn)
    size, reach = np.array(grey.shape[::-1]), np.abs(matrix).sum(axis=1) * side / 2
    centre = size / 2 + (2 * np.array([across, down]) - 1) * np.maximum(size / 2 - reach, 0)
    # Pillow gets only what the square covers, and three pixels round it for its filter and for rounding.
    low, high = (centre - reach - 3).astype(int), (centre + reach + 3).astype(int)
    (left, top), (right, bottom) = low.clip(0), high
    beyond = np.column_stack([-low, high - size]).clip(0)[::-1]
    covered = Image.fromarray(np.pad(grey[top:bottom, left:right], beyond, "symmetric"))
    affine = np.column_stack([matrix, centre - low - matrix.sum(axis=1) * side / 2]).ravel().tolist()
    return np.asarray(
        covered.transform((side, side), Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC)
    )


def _refocused(square: np.ndarray, blur: float, strength: float, lamp: float, contrast: float) -> np.ndarray:
    """Another focus and lamp, as one filter on the spectrum."""
    frequency, doubled = waves(len(square))
    width = _between(*BLUR, blur)
    gain = -2 * np.pi**2 * width * abs(width) * frequency**2 + _between(-CONTRAST, CONTRAST, contrast)
    gain += RELIGHT * strength * np.cos(doubled + 2 * np.pi * lamp)
    gain[0, 0] = 0
    return scipy.fft.irfft2(scipy.fft.rfft2(square) * np.exp(gain), square.shape)


def _exposed(square: np.ndarray, noise: np.ndarray, gamma: float, slope: float, gain: float) -> np.ndarray:
    """Another tone curve, uneven light and sensor noise."""
    relative = np.maximum(square / (abs(square.mean()) + 1e-6), 1e-12)
    light = 1 + _between(-SLOPE, SLOPE, slope) * np.linspace(-1, 1, len(square), dtype=np.float32)
    toned = np.exp(np.log(relative) * float(np.exp(_between(-GAMMA, GAMMA, gamma))))  # quicker than **
    loudest = min(NOISE, float(np.abs(np.diff(relative)).mean()))
    return np.maximum(toned * light + loudest * gain * noise, 0)
