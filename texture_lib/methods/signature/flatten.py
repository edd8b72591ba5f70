"""From a photograph to its texture alone: no uneven light, no sensor's mosaic and no holes."""

from functools import lru_cache

import numpy as np
import scipy

from texture_lib.photographs.clean_area import blur_within
from texture_lib.photographs.pixels import central_crop, to_grey

SMALLEST_SIDE = 16
#: Only the middle of a huge scan is used.
LARGEST_SIDE = 2560
#: Shifts that are tried for filling holes.
SHIFTS = 200
#: The fine grain is what this blur, in pixels, removes. It is taken from a square of at most this side.
GRAIN_BLUR, GRAIN_SIDE = 1.0, 512


def flattened(image: np.ndarray) -> np.ndarray:
    """Float32 grey over its own illumination, with texture from elsewhere in place of NaN pixels."""
    grey = without_mosaic(trimmed(image))
    light = illumination(grey)
    return filled(np.divide(grey, light, out=light).clip(0, out=light))


def grain(image: np.ndarray) -> np.ndarray:
    """The finest detail alone, which a picture printed on the paper does not reach.

    A picture multiplies the paper, so the logarithm makes it a smooth term, and each pass takes more off.
    """
    grey = without_mosaic(trimmed(image, GRAIN_SIDE))
    known = ~np.isnan(grey)
    detail = np.log(np.where(known, grey, 1).clip(0) + (0.01 * np.abs(grey[known]).mean() or 1))
    blurred = blur_within(known, GRAIN_BLUR)
    for _ in range(3):
        detail -= blurred(detail)
    # Beside a hole or an edge, the blur is one-sided.
    inner = known.all() or scipy.ndimage.minimum_filter(known, 5)
    return filled(np.where(inner, np.exp(detail), np.nan)[2:-2, 2:-2])


def trimmed(image: np.ndarray, side: int = LARGEST_SIDE) -> np.ndarray:
    """The middle in float32 grey, less the outer rows and columns that are mostly NaN."""
    image = central_crop(image, LARGEST_SIDE)
    if np.isnan(image.max()):
        known = ~np.isnan(to_grey(image))
        if not known.any():
            raise ValueError("no texture is left in the middle of the image")
        rows, columns = (
            np.flatnonzero(count > 0.6 * count.max()) for count in (known.sum(axis=1), known.sum(axis=0))
        )
        image = image[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    grey = to_grey(central_crop(image, side)).astype(np.float32, copy=False)
    if min(grey.shape) < SMALLEST_SIDE:
        raise ValueError(
            f"an image of {grey.shape[1]} × {grey.shape[0]} pixels is too small; "
            f"{SMALLEST_SIDE} each way is the least"
        )
    return grey


def without_mosaic(grey: np.ndarray) -> np.ndarray:
    """Equal gains for the four pixels of a colour sensor's cell, if they differ by more than chance."""
    height, width = (side // 2 for side in grey.shape)
    cells = grey[: 2 * height, : 2 * width].reshape(height, 2, width, 2)[:: 1 + height // 256]
    cells = np.array([cells[:, row, :, column].ravel() for row, column in np.ndindex(2, 2)])
    cells = cells.compress(cells.sum(axis=0) > 0, axis=1)
    if not cells.size:
        return grey
    shares = cells / cells.mean(axis=0)
    gains = shares.mean(axis=1)
    if np.ptp(gains) < max(0.004, 12 * shares.std() / shares.shape[1] ** 0.5) or gains.min() < 0.05:
        return grey
    return grey / np.tile(gains.reshape(2, 2), (height + 1, width + 1))[: grey.shape[0], : grey.shape[1]]


def illumination(grey: np.ndarray) -> np.ndarray:
    """The least-squares surface that is a parabola along each axis, kept from coming near zero."""
    down, across = (_parabolas(length) for length in grey.shape)
    missing = np.isnan(grey)
    if missing.any():
        mean = grey[~missing].mean()
        rows, columns = ((each[:, :, None] * each[:, None]).reshape(-1, 9) for each in (down, across))
        normal = (rows.T @ ~missing @ columns).reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
        moments = down.T @ np.where(missing, 0, grey - mean) @ across
        weights = np.linalg.solve(normal + 1e-3 * np.eye(9, dtype="f4"), moments.ravel()).reshape(3, 3)
        fitted = mean + down @ weights @ across.T
    else:
        fitted = down @ (down.T @ grey @ across) @ across.T
    return np.maximum(fitted, 0.2 * abs(fitted.mean()) or 1, out=fitted)


def filled(grey: np.ndarray) -> np.ndarray:
    """Each NaN pixel copied from elsewhere, by the shifts that best continue the texture round the holes."""
    missing = np.isnan(grey)
    if not missing.any():
        return grey
    grey, rng, shape = grey.copy(), np.random.default_rng(0), np.array(grey.shape)[:, None]

    def shifted(points: np.ndarray, shift: np.ndarray) -> np.ndarray:
        moved = points + shift
        return np.where(
            ((moved >= 0) & (moved < shape)).all(axis=-2), grey[*(moved % shape).swapaxes(0, -2)], np.nan
        )

    holes = np.array(np.divmod(np.flatnonzero(missing), grey.shape[1]))
    rim = (holes[:, rng.integers(holes.shape[1], size=600)] + rng.integers(-6, 7, (2, 600))).clip(
        0, shape - 1
    )
    shifts = (rng.uniform(-0.5, 0.5, (SHIFTS, 2, 1)) * shape).astype(int)
    errors = (shifted(rim, shifts) - grey[*rim]) ** 2
    # A shift that leaves the image is taken to fit as badly as most.
    usual = np.nansum(errors) / max(1, np.isfinite(errors).sum())
    for shift in shifts[np.argsort(np.nan_to_num(errors, nan=1.2 * usual).sum(axis=1), kind="stable")]:
        grey[*holes] = found = shifted(holes, shift)
        holes = holes[:, np.isnan(found)]
        if not holes.size:
            return grey
    return np.nan_to_num(grey, nan=np.nanmean(grey))


@lru_cache(maxsize=16)
def _parabolas(length: int) -> np.ndarray:
    return np.linalg.qr(np.vander(np.linspace(-1, 1, length), 3))[0].astype(np.float32)
