"""Describe every image of a collection, on all cores, a few in memory at a time."""

import os
from functools import partial
from typing import Any

import numpy as np

from texture_lib.datasets.collection import Collection, Source, load
from texture_lib.images import checked_image, is_colour_file, with_colour
from texture_lib.library import steps
from texture_lib.methods import Method
from texture_lib.parallel import parallel_map


def describe_all(collection: Collection, method: Method, seed: int) -> tuple[list[Any], bool]:
    """Each image's description, and whether they were made in colour, as they are only if all can be."""
    colour = all_colour(collection)
    work = partial(_describe, method, seed, colour)
    return parallel_map(
        work, list(zip(collection.sources, collection.names, strict=True)), "Describing"
    ), colour


def all_colour(collection: Collection) -> bool:
    """Whether every image is in colour. Files are not decoded, and one that cannot be read has no say."""
    if not len(collection):
        raise ValueError("there are no reference images")
    return all(map(_is_colour, collection.sources))


def prepared(source: Source, name: str, colour: bool) -> np.ndarray:
    """An image as methods expect it: checked floats in 0..1, in colour or in grey."""
    return with_colour(checked(source, name), colour)


def checked(source: Source, name: str) -> np.ndarray:
    """An image as floats in 0..1, read if it is a file."""
    return load(source) if is_file(source) else checked_image(load(source), name)


def is_file(source: Any) -> bool:
    """Whether an image is given by its path."""
    return isinstance(source, str | os.PathLike)


def _is_colour(source: Any) -> bool:
    try:
        if is_file(source):
            return is_colour_file(source)
        shape = np.shape(load(source))
    except (OSError, ValueError):
        return True  # it is reported when it is read
    return len(shape) != 2 and shape[-1:] not in ((1,), (2,))


def _describe(method: Method, seed: int, colour: bool, image: tuple[Source, str]) -> Any:
    source, name = image
    return steps.describe(method, prepared(source, name, colour), seed, name)
