"""What a library is asked about: one or several photographs of a print, and what is wrong with them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from texture_lib.library.entries import Reference, attempt
from texture_lib.methods.fitted import Fitted
from texture_lib.parallel import side_by_side
from texture_lib.photographs.capture import capture_warnings
from texture_lib.photographs.comparable import Comparable
from texture_lib.photographs.metadata import SCALE, SIMULATED, is_yes
from texture_lib.photographs.photograph import Photograph, is_file


def photographs_of(image: Any, um_per_pixel: Any) -> list[Photograph]:
    """An image, or each one in a list."""
    if not (isinstance(image, list | tuple) and all(map(_is_image, image))):
        return [Photograph.of(image, um_per_pixel)]
    if not image:
        raise ValueError("there is no photograph to identify")
    return [
        Photograph.of(
            each, um_per_pixel, **{"name": f"photograph {i}"} if isinstance(each, np.ndarray) else {}
        )
        for i, each in enumerate(image, 1)
    ]


def read(photograph: Photograph, fitted: Fitted, by_checksum: Mapping[str, Reference]) -> Comparable:
    """A query as the method needs it. One that is a reference has that reference's scale."""
    # The checksum seldom changes how a query is read, so reading does not wait for it.
    checksum, seen = side_by_side(lambda: photograph.checksum, lambda: attempt(fitted.comparable, photograph))
    if twin := by_checksum.get(checksum):
        simulated = photograph.simulated or is_yes(twin.metadata.get(SIMULATED))
        scale = photograph.um_per_pixel or twin.metadata.get(SCALE)
        photograph = Photograph.of(photograph, scale, simulated=simulated)
    if twin or isinstance(seen, str):
        del seen  # a huge scan must not be held twice
        seen = fitted.comparable(photograph)
    stored = seen.decoded.stored[seen.window]
    if (stored[0] == stored[0, 0]).all() and (stored == stored[0]).all():
        raise ValueError(f"{photograph.name}: the image is blank, so there is no texture to match")
    return seen


def warnings_of(seen: Comparable, usual_sharpness: float, by_checksum: Mapping[str, Reference]) -> list[str]:
    """What the user should know of one photograph."""
    found = [*seen.decoded.notes, *capture_warnings(seen, usual_sharpness)]
    if twin := by_checksum.get(seen.photograph.checksum):
        found.append(
            f"this is the very same image as the reference {twin.name}, so that match is no evidence"
        )
    return found


def _is_image(item: Any) -> bool:
    """Whether an item of a list is an image, and not a row of one."""
    return is_file(item) or isinstance(item, Photograph) or (isinstance(item, np.ndarray) and item.ndim > 1)
