"""Check a photograph, and say what to redo. The thresholds are our choice; docs/files.md gives them."""

from functools import lru_cache

import numpy as np

from texture_lib.photographs.comparable import Comparable
from texture_lib.photographs.pixels import central_crop, to_grey, to_unit

SMALL_SIDE = 100
CLIPPED_SHARE = 0.02
BLURRED_BELOW = 0.08
COARSE_ZOOM = 1.5
#: Clipping and focus are judged on central squares of this many pixels.
CHECKED_SIDE, FOCUS_SIDE = 2560, 256


def capture_warnings(seen: Comparable, usual_sharpness: float) -> list[str]:
    """What is wrong with a query, as it was taken and at the references' scale."""
    stored, black, white = seen.decoded[:3]
    taken, compared, found = central_crop(stored[seen.window], CHECKED_SIDE), seen.pixels, []
    enlarged = compared.shape[0] > taken.shape[0]
    judged = to_unit(central_crop(taken, FOCUS_SIDE), black, white) if enlarged else compared
    # A microscope that oversamples makes every image soft, the references too.
    if sharpness(judged) < min(BLURRED_BELOW, 0.6 * usual_sharpness):
        found.append("out of focus: refocus, and keep the print flat and the camera still")
    highlights, shadows = _clipped_shares(to_unit(_sample(taken), black, white))
    if seen.clean is not None and seen.usable:  # a black mount or caption is no fault of the exposure
        some = _sample(compared)
        shadows = _clipped_shares(np.where(_sample(seen.clean), to_grey(some), some.max()))[1]
    for share, where, remedy in ((highlights, "highlights", "lower"), (shadows, "shadows", "raise")):
        if share > CLIPPED_SHARE:
            found.append(f"clipped {where} ({share:.0%} of the pixels): {remedy} the exposure")
    height, width = compared.shape[:2]
    if min(height, width) < SMALL_SIDE:
        found.append(f"small ({width} x {height} pixels): photograph or select a larger area")
    if compared.shape[0] > COARSE_ZOOM * taken.shape[0]:
        found.append("coarser than the references: photograph at their magnification")
    return found


def _sample(image: np.ndarray) -> np.ndarray:
    return image[:: 1 + image.shape[0] // 300, :: 1 + image.shape[1] // 300]


def _clipped_shares(image: np.ndarray) -> tuple[float, float]:
    """The shares of pixels at the ceiling in some colour, and black in all.

    The ceiling may be any value, as for 12-bit data in a 16-bit file. It shows as more pixels at the
    highest level than at the two levels below it, where an unclipped histogram tails off.
    """
    sample = np.atleast_3d(image)
    at_ceiling = np.zeros(sample.shape[:2], bool)
    for plane in np.moveaxis(sample, 2, 0):
        levels, counts = np.unique(plane, return_counts=True)
        if levels[-1] >= 0.995 or counts[-1] > counts[-3:-1].sum() > 0:
            at_ceiling |= plane == levels[-1]
    brightest = np.maximum.reduce(list(np.moveaxis(sample, 2, 0)))
    return float(at_ceiling.mean()), float(np.mean(brightest <= 0.001 * brightest.max()))


def sharpness(image: np.ndarray) -> float:
    """Amplitude of detail about 5 pixels long over that of detail about 17 long, at the image's centre.

    The sensor's noise is not blurred, so its level, read from the finest detail, is taken off both.
    """
    grey = to_grey(central_crop(image, FOCUS_SIDE))
    if min(grey.shape) < 32:
        return 1.0
    window, bands = _window_and_bands(*grey.shape)
    spectrum = np.fft.rfft2((grey - grey.mean()) * window).ravel()
    coarse, fine, noise = (float(np.median(np.abs(spectrum[band]))) ** 2 for band in bands)
    coarse, fine = (max(power - noise, 0) + noise / 10 for power in (coarse, fine))
    return float(np.sqrt(fine / coarse)) if coarse else 1.0


@lru_cache(maxsize=8)
def _window_and_bands(height: int, width: int) -> tuple[np.ndarray, list[np.ndarray]]:
    cycles = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    edges = ((0.04, 0.08), (0.16, 0.24), (0.45, 1))
    window = np.outer(np.hanning(height), np.hanning(width)).astype(np.float32)
    return window, [np.flatnonzero((low <= cycles) & (cycles < high)) for low, high in edges]
