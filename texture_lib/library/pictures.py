"""Small pictures of a photograph, which libraries and answers keep so that they need not keep its file."""

import io
import math

import numpy as np
from PIL import Image

from texture_lib.photographs.comparable import Comparable
from texture_lib.photographs.decoding import Decoded
from texture_lib.photographs.pixels import central_crop, to_grey, to_unit

THUMBNAIL_SIDE = 128
CROP_SIDE = 256


def thumbnail(decoded: Decoded, side: int = THUMBNAIL_SIDE) -> bytes:
    """A JPEG of the whole frame, at most ``side`` pixels each way, in its own tones."""
    step = max(1, max(decoded.stored.shape[:2]) // (2 * side))
    return _jpeg(to_unit(decoded.stored[::step, ::step], decoded.black, decoded.white), side)


def crop(seen: Comparable) -> bytes:
    """A JPEG of the middle, pixel for pixel, in grey, with the clean area's contrast stretched."""
    part = to_grey(central_crop(seen.pixels, CROP_SIDE))
    clean = part if seen.clean is None else part[central_crop(seen.clean, CROP_SIDE)]
    low, high = np.percentile(clean.ravel()[::7], [0.2, 99.8]) if clean.size else (0, 1)
    return _jpeg((part - low) / (high - low) if high > low else part, CROP_SIDE)


def left_out(seen: Comparable, side: int = THUMBNAIL_SIDE) -> np.ndarray | None:
    """What is not texture, marked on a small copy of the whole frame; None if nothing was left out."""
    if seen.clean is None:
        return None
    shape = seen.decoded.stored.shape[:2]
    share = min(1, side / max(shape))
    marks = np.zeros([math.ceil(share * length) for length in shape], bool)
    inside = marks[
        tuple(slice(int(share * each.start), math.ceil(share * each.stop)) for each in seen.window)
    ]
    small = Image.fromarray(~seen.clean).convert("L").resize(inside.shape[::-1], Image.Resampling.BOX)
    inside[:] = np.asarray(small) > 32  # a thin scratch covers only part of a small pixel
    return marks


def _jpeg(image: np.ndarray, side: int) -> bytes:
    levels = image * 255 + 0.5
    picture = Image.fromarray(levels.clip(0, 255, out=levels).astype(np.uint8))
    picture.thumbnail((side, side))
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
