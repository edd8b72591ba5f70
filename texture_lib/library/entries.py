"""What a library keeps of each reference."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from texture_lib.datasets.collection import Source, load
from texture_lib.images import with_colour
from texture_lib.library import pictures, steps
from texture_lib.library.capture import sharpness
from texture_lib.library.describing import checked, is_file
from texture_lib.library.scale import resampled
from texture_lib.methods import Method


class Facts(NamedTuple):
    """What is known of a reference without reading its entry. Sizes are at the library's scale."""

    checksum: str
    zoom: float
    height: int
    width: int
    sharpness: float


class Entry(NamedTuple):
    """A reference's description, and its two JPEGs."""

    facts: Facts
    description: Any
    thumbnail: bytes
    crop: bytes


class Shelf(Protocol):
    """Where a library's entries are: in memory, or still in its file."""

    def __call__(self, wanted: Iterable[Facts]) -> Iterator[Entry]: ...


@dataclass(frozen=True)
class Describer:
    """Makes the entries of one library. It is small, since it is sent to every worker."""

    method: Method
    seed: int
    colour: bool

    def entry(self, source: Source, name: str, zoom: float, digest: str | None = None) -> Entry:
        """Read an image once, and take from it all that is kept."""
        original = checked(source, name)
        digest = digest or checksum(source if is_file(source) else original)
        image = resampled(original, zoom, name)
        description = steps.describe(self.method, with_colour(image, self.colour), self.seed, name)
        facts = Facts(digest, zoom, image.shape[0], image.shape[1], sharpness(image))
        return Entry(facts, description, pictures.thumbnail(image), pictures.crop(image))


def checksum(source: Any) -> str:
    """SHA-256 of a file's bytes, or of an array's shape and pixels."""
    if is_file(source):
        with Path(source).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    pixels = np.ascontiguousarray(load(source))
    digest = hashlib.sha256(str(pixels.shape).encode())
    digest.update(pixels.data)
    return digest.hexdigest()
