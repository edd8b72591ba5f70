"""Which pixels show the texture, and which a scale bar, a caption, a mount or dust.

Nothing here knows what those look like. The image says what is usual for it, and what recurs all over
it is texture, however coarse.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from PIL import Image

#: The search is made on a copy of about this many pixels each way. The lengths below are in its pixels.
WORKING_SIDE = 300
#: The image is cut into this many tiles each way, and what most tiles reach is usual.
TILES = 7
#: A mark reaches this many times further than the texture usually does, and extends to where it is less.
MARK, EDGE = 1.8, 1.3
#: Nothing is left out unless some mark reaches this many times further than nearly all the rest.
GAP = 1.7
#: The sum of squared contrasts that makes a mark, and that makes one certain: 4 and 12 pixels at 50 %.
WEIGHT, CERTAIN = 1.0, 3.0
#: A blank area has less than this share of the texture's contrast; or than the second, once smoothed.
BLANK, BLANK_SMOOTHED = 0.16, 0.09
#: Marks that cover less than this share of the frame are no pattern, even if two scratches are alike.
LEAST_PATTERN = 0.06
#: Less than this share of the frame, or than a square of this side, is too little to go by.
LEAST_SHARE, LEAST_SIDE = 0.1, 48


def clean_area(grey: np.ndarray) -> np.ndarray:
    """Find the pixels that show the image's own texture.

    Left out are marks that stand out much further than the texture does, wide areas that are blank, and
    whatever those cut off from the main area if it differs from that in brightness or contrast.

    Parameters
    ----------
    grey : ndarray, shape (H, W)
        Brightness from 0 to 1.

    Returns
    -------
    ndarray of bool, shape (H, W)
        True on the texture.

    Examples
    --------
    >>> paper = np.random.default_rng(0).normal(0.5, 0.02, (200, 200))
    >>> bool(clean_area(paper).all())
    True
    >>> paper[180:184, 20:80] = 1
    >>> bool(clean_area(paper)[180:184, 20:80].any())
    False
    """
    step = max(1, round(min(grey.shape) / WORKING_SIDE))
    small = np.asarray(Image.fromarray(np.asarray(grey, np.float32)).reduce(step))
    if min(small.shape) < LEAST_SIDE or np.ptp(small) == 0:
        return np.ones(grey.shape, bool)
    contrast = _mean(np.abs(small - _mean(small, 3)), 5)
    lit = _lit(small, contrast)
    foreign = _grown(_marks(small, lit) | _blanks(small, contrast, lit), 2)
    if not foreign.any() or (foreign.mean() > LEAST_PATTERN and _repeats(foreign)):
        return np.ones(grey.shape, bool)
    clean = _like_main_area(~foreign, small, contrast)
    return clean.repeat(step, axis=0).repeat(step, axis=1)[: grey.shape[0], : grey.shape[1]]


def too_little(clean: np.ndarray) -> bool:
    """Whether so much was left out of a mask from :func:`clean_area` that the rest cannot be judged."""
    return bool(not clean.all() and clean.sum() < max(LEAST_SHARE * clean.size, LEAST_SIDE**2))


def blur_within(clean: np.ndarray, sigma: float) -> Callable[[np.ndarray], np.ndarray]:
    """A Gaussian blur of the clean pixels alone, so that nothing that was left out leaks in."""
    blur = partial(scipy.ndimage.gaussian_filter, sigma=sigma)
    if clean.all():
        return blur
    weights = blur(clean.astype(np.float32)) + 1e-12
    return lambda image: blur(image * clean) / weights


def _lit(small: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """Where the texture could be: neither black nor of one value, however much of the frame is."""
    level = _mean(small, 15)
    lit = (level > 0.15 * np.quantile(level[::4, ::4], 0.9)) & (contrast > 1e-5)
    return lit if lit[4::8, 4::8].mean() > 0.02 else np.ones_like(lit)


def _marks(small: np.ndarray, lit: np.ndarray) -> np.ndarray:
    """Specks, lines, letters and patches: much brighter or darker than the texture gets at their size."""
    relief = small / _illumination(small, lit) - 1
    marks, certain = np.zeros(small.shape, bool), False
    lit_pixels = _by_tile(np.add, lit.astype(np.int32))
    tiles = lit_pixels >= lit_pixels.max() / 2
    # A small image shows too little of its pattern to say what is unusual.
    gap = GAP * max(1, 224 / min(small.shape)) ** 2.7
    # Each with the least that is taken for usual, so that a faint paper keeps its own flecks and clouds.
    for size, least in ((0, 0.03), (1, 0.1), (5, 0.1), (13, 0.12), (27, 0.14)):
        if certain and size > 13:  # it would only widen what is found
            break
        values = _mean(relief, size) if size else relief - _mean(relief, 17)
        spread = np.quantile(np.abs(values[::3, ::3][lit[::3, ::3]]), 0.3) / 0.385  # σ, were they normal
        for signed in (values, -values):
            peaks = np.sort(_by_tile(np.maximum, signed)[tiles])
            # Marks may lie in most tiles, so the median tile counts only so far.
            usual = max(min(peaks[len(peaks) // 2], 1.5 * peaks[len(peaks) // 5]), 2.5 * spread, least)
            if signed.max() <= MARK * usual:
                continue
            parts, count = scipy.ndimage.label(signed > EDGE * usual, np.ones((3, 3)))
            strong = signed > MARK * usual
            found = (np.bincount(parts[strong], signed[strong] ** 2, count + 1) > WEIGHT)[parts]
            marks |= found
            # The strongest of a texture's own features have others close behind them. A mark has not.
            rest = np.sort(_by_tile(np.maximum, np.where(_grown(found, 3), 0, signed))[tiles])
            far = signed[found & (signed > gap * max(rest[int(0.95 * len(rest))], usual))]
            certain |= far @ far > CERTAIN
    return marks & certain


def _illumination(small: np.ndarray, lit: np.ndarray) -> np.ndarray:
    """A smooth surface through the brightness of the main area, grown outwards from the middle."""
    y, x = np.ix_(*(np.linspace(-1, 1, side, dtype="f4") for side in small.shape))
    terms, some = [np.ones_like(x), x, y, x * x, x * y, y * y], np.s_[4::8, 4::8]
    level = np.log(_mean(small, 9)[some][lit[some]].clip(1e-4))
    known = np.column_stack([np.broadcast_to(each, small.shape)[some][lit[some]] for each in terms])
    central = np.exp(-3 * (known[:, 3] + known[:, 5]))
    fit = np.r_[np.quantile(level, 0.5, weights=central, method="inverted_cdf"), np.zeros(5)]
    for stiffness in (1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.003, 0.003):
        off = np.abs(level - known @ fit)
        near = off < 2 * np.quantile(off, 0.5, weights=central, method="inverted_cdf") + 0.03
        ridge = np.diag([0, 1, 1, 1, 1, 1]) * stiffness * near.sum()
        fit = np.linalg.solve(known[near].T @ known[near] + ridge, known[near].T @ level[near])
    return np.exp(sum(weight * term for weight, term in zip(fit.astype("f4"), terms, strict=True)))


def _by_tile(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """(TILES, TILES): each tile's sum or highest value."""
    rows, columns = (np.arange(TILES) * side // TILES for side in values.shape)
    return operation.reduceat(operation.reduceat(values, columns, axis=1), rows)


def _repeats(marks: np.ndarray) -> bool:
    """Whether the marks lie all over the image and come again after some shift, as mortar does."""
    coarse = np.asarray(Image.fromarray(marks.astype("f4")).resize((48, 48), Image.Resampling.BOX))
    if coarse.reshape(2, 24, 2, 24).mean(axis=(1, 3)).min() <= 0.2 * coarse.mean():
        return False
    coarse = scipy.ndimage.gaussian_filter(coarse, 1)
    power = np.abs(np.fft.rfft2([coarse - coarse.mean(), np.ones_like(coarse)], (96, 96))) ** 2
    products, pairs = np.fft.fftshift(np.fft.irfft2(power), axes=(1, 2))[:, 21:76, 21:76]
    alike = products / pairs / (coarse.var() + 1e-9)
    peaks = scipy.ndimage.label(alike > 0.25, np.ones((3, 3)))[0]
    return bool((alike[peaks != peaks[27, 27]] > 0.6).any())


def _blanks(small: np.ndarray, contrast: np.ndarray, lit: np.ndarray) -> np.ndarray:
    """Wide areas without the texture, unless they are part of its pattern."""
    usual = np.median(contrast[lit][::7])
    # In the shade contrast falls with the light, so a dark area must be the flatter for it.
    blank = (contrast < BLANK * usual) & (usual > 0.002) | ~lit & (contrast < 2 * BLANK * usual)
    # A sensor's noise gives a mount some contrast, but it is gone after smoothing.
    smoothed = _mean(np.abs(_mean(small, 3) - _mean(small, 9)), 5)
    blank |= (smoothed < BLANK_SMOOTHED * np.median(smoothed[lit][::7])) & (usual > 0.002)
    parts, count = scipy.ndimage.label(blank)
    wide = np.zeros(count + 1, bool)
    areas = np.bincount(parts.ravel())
    for i, box in enumerate(scipy.ndimage.find_objects(parts), 1):
        spans = np.divide(parts[box].shape, small.shape) if areas[i] > 0.004 * small.size else np.zeros(2)
        at_edge = any(
            part.start == 0 or part.stop == side for part, side in zip(box, small.shape, strict=True)
        )
        wide[i] = at_edge and spans.max() > 0.6 or spans.min() > 0 and areas[i] > 0.03 * small.size
    return _grown(wide[parts], 3)


def _like_main_area(clean: np.ndarray, small: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """The main area, and the others of its brightness and contrast: a scratch may cut a sheet in two."""
    parts, count = scipy.ndimage.label(clean)
    if count < 2:
        return clean
    down, across = (np.hanning(side) + 0.05 for side in clean.shape)  # people aim at what they want
    main = 1 + np.bincount(parts.ravel(), np.outer(down, across).ravel())[1:].argmax()
    areas = np.bincount(parts.ravel()).clip(1)
    level, strength = (np.bincount(parts.ravel(), each.ravel()) / areas for each in (small, contrast))
    alike = (np.abs(level - level[main]) <= 0.2 * abs(level[main])) & (areas > 0.01 * clean.size)
    alike &= (strength <= 1.6 * strength[main]) & (strength >= strength[main] / 1.6)
    return clean & alike[parts]


def _mean(values: np.ndarray, side: int) -> np.ndarray:
    return scipy.ndimage.uniform_filter(values, side)


def _grown(mask: np.ndarray, by: int) -> np.ndarray:
    return scipy.ndimage.maximum_filter(mask, 2 * by + 1) if mask.any() else mask
