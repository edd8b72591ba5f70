"""The one road from a photograph to pixels that a method can score: region, colour, scale, clean area."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import median_high
from typing import NamedTuple

import numpy as np

from texture_lib.photographs.clean_area import clean_area, too_little
from texture_lib.photographs.decoding import Decoded
from texture_lib.photographs.photograph import Photograph
from texture_lib.photographs.pixels import to_grey, to_unit, with_colour

#: Past this ratio of scales, a wrong unit is likelier than such a pair of cameras.
MAX_ZOOM = 16
#: Of a photograph of more pixels, as taken or as compared, no method gets more than this central square.
HUGE, HUGE_SIDE = 40_000_000, 2560
#: Pixels that are resampled at a time, so that a huge scan is never held as floats.
AT_ONCE = 3_500_000
#: Colour values that are made grey at a time, so that their floats stay in the processor's cache.
IN_CACHE = 100_000


class Sampling(NamedTuple):
    """The scale and the colour in which a set of references is compared."""

    um_per_pixel: float | None
    colour: bool


class Comparable(NamedTuple):
    """A photograph at the references' sampling."""

    photograph: Photograph
    decoded: Decoded
    window: tuple[slice, slice]  #: the rows and columns of the photograph that were taken
    zoom: float  #: by which their sides were multiplied
    pixels: np.ndarray
    clean: np.ndarray | None  #: marks the pixels that are texture; None if all are used

    @property
    def usable(self) -> bool:
        """Whether enough clean texture is left to rely on."""
        return self.clean is None or not too_little(self.clean)

    @property
    def masked(self) -> np.ndarray:
        """The pixels for a method: NaN outside the clean area, unless that would leave too few."""
        if self.clean is None or not self.usable:
            return self.pixels
        return np.where(self.clean[..., None] if self.pixels.ndim == 3 else self.clean, self.pixels, np.nan)


def common_sampling(photographs: Sequence[Photograph], colour: bool = True) -> Sampling:
    """The median scale, so that one odd file harms only itself; and colour if it is wanted and all have it.

    Scales that files carry count only where at least half the photographs have a scale: one scan among
    unmeasured photographs says nothing of theirs.
    """
    readable = list(filter(_has_header, photographs))
    scales = [each.scale for each in readable if each.scale]
    if 2 * len(scales) < len(readable):
        scales = [each.um_per_pixel for each in readable if each.um_per_pixel]
    return Sampling(
        median_high(scales) if scales else None, colour and all(each.header.colour for each in readable)
    )


def comparable(
    photograph: Photograph,
    sampling: Sampling,
    largest_side: int | None = None,
    clean: bool = False,
    decoded: Decoded | None = None,
) -> Comparable:
    """A photograph's region as floats in 0..1, at the scale and in the colour of ``sampling``.

    Parameters
    ----------
    photograph : Photograph
    sampling : Sampling
        Nothing is resampled unless both it and the photograph have a scale.
    largest_side : int, optional
        Take only the central square of this many pixels, after resampling. Above 40 megapixels it is 2560
        by default.
    clean : bool
        Look for the clean area, unless the photograph says ``whole``.
    decoded : Decoded, optional
        Its pixels, if they have been read already.

    Returns
    -------
    Comparable
    """
    decoded = decoded or photograph.decode()
    zoom = zoom_to(photograph, sampling)
    rows, columns = _window(photograph, decoded.stored.shape, None)
    if (rows.stop - rows.start) * (columns.stop - columns.start) * max(1, zoom) ** 2 > HUGE:
        largest_side = largest_side or HUGE_SIDE
    window = _window(photograph, decoded.stored.shape, largest_side and math.ceil(largest_side / zoom))
    stored = decoded.stored[window]
    height, width = (max(1, round(side * zoom)) for side in stored.shape[:2])

    def floats(part: np.ndarray) -> np.ndarray:
        if part.ndim == 2 or sampling.colour:
            return with_colour(to_unit(part, decoded.black, decoded.white), sampling.colour)
        strips = np.array_split(part, 1 + part.size // IN_CACHE)
        return np.vstack([to_grey(to_unit(each, decoded.black, decoded.white)) for each in strips])

    same_size = (height, width) == stored.shape[:2]
    pixels = floats(stored) if same_size else _resampled(stored, height, width, floats)
    mask = clean_area(to_grey(pixels)) if clean and not photograph.whole else None
    return Comparable(photograph, decoded, window, zoom, pixels, None if mask is None or mask.all() else mask)


def zoom_to(photograph: Photograph, sampling: Sampling) -> float:
    """The factor on a photograph's sides that takes it to the references' scale; 1 if either is unknown."""
    if not (sampling.um_per_pixel and photograph.scale):
        return 1.0
    zoom = photograph.scale / sampling.um_per_pixel
    if not 1 / MAX_ZOOM <= zoom <= MAX_ZOOM:
        raise ValueError(
            f"{photograph.name} has {photograph.scale:g} µm a pixel ({photograph.scale_source}) and the "
            f"references {sampling.um_per_pixel:g}, too far apart to compare; "
            "check the numbers and their unit"
        )
    return zoom


def _has_header(photograph: Photograph) -> bool:
    with suppress(OSError, ValueError):  # it is reported when it is read
        return bool(photograph.header)
    return False


def _window(photograph: Photograph, shape: tuple[int, ...], side: int | None) -> tuple[slice, slice]:
    """The photograph's region, cut to its central ``side`` pixels each way."""
    height, width = shape[:2]
    left, top, right, bottom = photograph.region or (0, 0, width, height)
    if not (0 <= left < right <= width and 0 <= top < bottom <= height):
        raise ValueError(
            f"{photograph.name}: region {photograph.region} is not inside its {width} x {height} pixels"
        )

    def middle(start: int, stop: int) -> slice:
        length = min(stop - start, side or stop)
        start += (stop - start - length) // 2
        return slice(start, start + length)

    return middle(top, bottom), middle(left, right)


def _resampled(
    image: np.ndarray, height: int, width: int, floats: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The image at a new size, through a Lanczos filter, which does not alias."""
    from PIL import Image

    sample = floats(image[:1, :1])
    result = np.empty((height, width, *sample.shape[2:]), sample.dtype)
    step = len(image) / height
    rows, reach = math.ceil(AT_ONCE / image.shape[1] / step), math.ceil(3 * max(1, step)) + 1
    for top in range(0, height, rows):
        band = np.atleast_3d(result)[top : top + rows]
        start, stop = top * step, min(len(image), (top + len(band)) * step)
        first = max(0, int(start) - reach)
        strip = np.atleast_3d(floats(image[first : int(stop) + reach]))
        box = (0, start - first, image.shape[1], stop - first)
        for channel in range(strip.shape[2]):
            plane = Image.fromarray(np.ascontiguousarray(strip[..., channel], np.float32))
            band[..., channel] = plane.resize((width, len(band)), Image.Resampling.LANCZOS, box)
    return result.clip(0, 1, out=result)
