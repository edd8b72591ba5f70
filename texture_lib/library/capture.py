"""Check a photograph, and say what to redo."""

import numpy as np

from texture_lib.images import to_grey
from texture_lib.library.pictures import centre

SMALL_SIDE = 100
CLIPPED_SHARE = 0.05


def sharpness(image: np.ndarray) -> float:
    """Contrast between neighbouring pixels over contrast between neighbouring blocks of 4 x 4."""
    fine = to_grey(centre(image, 512))
    coarse = _halved(_halved(fine))
    return _contrast(fine) / (_contrast(coarse) or 1) if min(coarse.shape) >= 3 else 1.0


def capture_warnings(image: np.ndarray, compared: np.ndarray, reference_sharpness: np.ndarray) -> list[str]:
    """What is wrong with a query, given as it was taken and as it is compared."""
    found = []
    height, width = compared.shape[:2]
    if min(height, width) < SMALL_SIDE:
        found.append(f"small ({width} x {height} pixels): photograph or select a larger area")
    return found


def _halved(image: np.ndarray) -> np.ndarray:
    rows = image[:-1:2] + image[1::2]
    return (rows[:, :-1:2] + rows[:, 1::2]) / 4


def _contrast(image: np.ndarray) -> float:
    return float(np.hypot(np.diff(image, 2, axis=0).std(), np.diff(image, 2, axis=1).std()))
