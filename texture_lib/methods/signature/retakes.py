"""Copies of a photograph, changed as a second photograph of the same paper might be.

The limits are our choice. Each change is drawn evenly between them.
"""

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


def retakes(grey: np.ndarray, count: int, side: int, rng: np.random.Generator) -> list[np.ndarray]:
    """``count`` squares from anywhere in a float32 grey image, each turned, refocused and relit."""
    # A Latin hypercube: few copies still cover the range of every change.
    draws = (rng.permuted(np.tile(np.arange(count), (13, 1)), axis=1).T + 0.5) / count
    margin = side // 2
    mirrored = Image.fromarray(np.pad(grey, margin, "symmetric"))
    grain = rng.standard_normal((side, side), np.float32)
    copies = []
    for draw in draws.tolist():
        moved = _moved(mirrored, margin, side, *draw[:6])
        copies.append(_exposed(_refocused(moved, *draw[6:10]), grain, *draw[10:]))
    return copies


def _between(low: float, high: float, draw: float) -> float:
    return low + draw * (high - low)


def _turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _moved(mirrored: Image.Image, margin: int, side: int, *draws: float) -> np.ndarray:
    """Another place, turn, distance and tilt of the camera."""
    across, down, turn, axis, zoom, stretch = draws
    scales = np.exp(_between(-ZOOM, ZOOM, zoom) + np.array([0.5, -0.5]) * STRETCH * stretch)
    matrix = _turn(np.pi * axis) * scales @ _turn(2 * np.pi * turn)
    middle = np.array(mirrored.size) / 2
    room = np.maximum(middle - margin - np.abs(matrix).sum(axis=1) * side / 2, 0)
    start = middle + (2 * np.array([across, down]) - 1) * room - matrix.sum(axis=1) * side / 2
    affine = np.column_stack([matrix, start]).ravel().tolist()
    return np.asarray(
        mirrored.transform((side, side), Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC)
    )


def _refocused(square: np.ndarray, blur: float, strength: float, lamp: float, contrast: float) -> np.ndarray:
    """Another focus and lamp, as one filter on the spectrum."""
    down, across = np.fft.fftfreq(len(square))[:, None], np.fft.rfftfreq(len(square))
    down, across = down.astype(np.float32), across.astype(np.float32)
    width = _between(*BLUR, blur)
    gain = -2 * np.pi**2 * width * abs(width) * (down**2 + across**2) + _between(
        -CONTRAST, CONTRAST, contrast
    )
    gain += RELIGHT * strength * np.cos(2 * np.arctan2(down, across) + 2 * np.pi * lamp)
    gain[0, 0] = 0
    return scipy.fft.irfft2(scipy.fft.rfft2(square) * np.exp(gain), square.shape)


def _exposed(square: np.ndarray, grain: np.ndarray, gamma: float, slope: float, noise: float) -> np.ndarray:
    """Another tone curve, uneven light and sensor noise."""
    relative = np.maximum(square, 0) / (abs(square.mean()) + 1e-6)
    light = 1 + _between(-SLOPE, SLOPE, slope) * np.linspace(-1, 1, len(square), dtype=np.float32)
    toned = relative ** float(np.exp(_between(-GAMMA, GAMMA, gamma)))
    loudest = min(NOISE, float(np.abs(np.diff(relative)).mean()))
    return np.maximum(toned * light + loudest * noise * grain, 0)
