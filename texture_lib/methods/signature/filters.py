"""Small filters, applied at evenly scattered pixels of an image as one matrix product."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIDE = 11
#: Pixels mirrored at each edge, so that little of a small image is wasted.
MARGIN = 3
WAVELENGTHS = (2.8, 4.4, 7.0)
BANDS, ANGLES = len(WAVELENGTHS), 6
#: Widths of the centre and the surround.
SPOTS = ((0.3, 1.0), (0.8, 1.6), (1.5, 4.0))
#: The radius of a ring of eight dots, and the width of a dot.
RINGS = ((1.3, 0.55), (2.6, 0.7), (4.5, 1.0))
#: Samples in each quarter of an image: one for this many pixels, within limits that bound the time.
PIXELS_A_SAMPLE, FEWEST_SAMPLES, MOST_SAMPLES = 24, 2048, 4096
#: Copies come in stacks, and only their scatter matters, so fewer will do.
FEWEST_IN_A_STACK = 640


class Responses(NamedTuple):
    """Each filter's output over the local brightness, so that exposure and uneven light cancel.

    The first axis is an image's four quarters and the last is the samples in each.
    """

    even: np.ndarray  #: (4, images, bands, angles, samples): lines
    odd: np.ndarray  #: (4, images, bands, angles, samples): edges
    spots: np.ndarray  #: (4, images, 3, samples): a centre less its surround
    rings: np.ndarray  #: (4, images, 3, 8, samples): each dot of a ring less the centre


@cache
def filter_bank() -> np.ndarray:
    """One filter a row, in the order of ``Responses``; the last is the local brightness."""
    y, x = np.mgrid[:SIDE, :SIDE].reshape(2, -1) - SIDE // 2
    disc = np.clip(SIDE / 2 + 0.7 - np.hypot(x, y), 0, 1)  # a square would favour the diagonals

    def bell(width: float, radius: float = 0, angle: float = 0) -> np.ndarray:
        distance = np.hypot(x - radius * np.cos(angle), y - radius * np.sin(angle))
        weights = disc * np.exp(-0.5 * (distance / width) ** 2)
        return weights / weights.sum()

    def gabor(length: float, angle: float) -> np.ndarray:
        window, wave = (
            bell(0.4 * length),
            np.exp(2j * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / length),
        )
        return window * (wave - window @ wave)

    waves = [gabor(length, k * np.pi / ANGLES) for length in WAVELENGTHS for k in range(ANGLES)]
    spots = [bell(centre) - bell(surround) for centre, surround in SPOTS]
    rings = [bell(width, radius, k * np.pi / 4) - bell(width) for radius, width in RINGS for k in range(8)]
    return np.vstack([np.real(waves), np.imag(waves), spots, rings, bell(4)]).astype(np.float32)


def sample_count(greys: Sequence[np.ndarray]) -> int:
    """How many samples each quarter gets, for these images of one size."""
    area = math.prod(side + 2 * _margin(side) - SIDE + 1 for side in greys[0].shape) // 4
    fewest = FEWEST_SAMPLES if len(greys) == 1 else FEWEST_IN_A_STACK
    return min(area, MOST_SAMPLES, max(fewest, area // PIXELS_A_SAMPLE))


def responses(greys: np.ndarray, count: int) -> Responses:
    """The filters' outputs on a stack of float32 grey images, at ``count`` samples in each quarter."""
    margins = [(_margin(side),) * 2 for side in greys.shape[1:]]
    padded = np.pad(np.ascontiguousarray(greys, np.float32), [(0, 0), *margins], "reflect")
    windows = sliding_window_view(padded, (SIDE, SIDE), axis=(1, 2))
    rows, columns = (_scattered()[..., :count] * np.reshape(windows.shape[1:3], (2, 1, 1))).astype(np.intp)
    found = np.empty((4, len(greys), len(filter_bank()), count), np.float32)
    lines = windows.view(f"V{4 * SIDE}")[..., 0]  # a patch's row as one item, which is quicker to gather
    for i, quarter in np.ndindex(len(greys), 4):  # a quarter at a time, so that its patches stay in the cache
        patches = lines[i][rows[quarter], columns[quarter]].view(np.float32)
        np.matmul(filter_bank(), patches.T, out=found[quarter, i])
    # Part of the mean is added, or the noise in deep shadows would count for most.
    light = found[:, :, -1:]
    found *= 1 / (light + (0.25 * light.mean(axis=(0, 3), keepdims=True) + 1e-6))
    waves, shape = BANDS * ANGLES, (4, len(greys), BANDS, -1, count)
    even, odd, spots, rings = np.split(found[:, :, :-1], [waves, 2 * waves, 2 * waves + len(SPOTS)], axis=2)
    return Responses(even.reshape(shape), odd.reshape(shape), spots, rings.reshape(shape))


def _margin(side: int) -> int:
    return max(MARGIN, SIDE - side // 2)


@cache
def _scattered() -> np.ndarray:
    """Points in each quarter of the unit square. Unlike a grid, they never fall in step with a weave."""
    plastic_number = 1.324717957
    steps = (0.5 + np.arange(MOST_SAMPLES)[:, None] / [plastic_number, plastic_number**2]) % 1
    return (steps.T[:, None] + np.array([[0, 0, 1, 1], [0, 1, 0, 1]])[..., None]) / 2
