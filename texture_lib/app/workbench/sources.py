"""Where references and queries come from: a folder, a saved library, or the simulator."""

import hashlib
import itertools
import os
from pathlib import Path

from texture_lib.cache import cache_folder
from texture_lib.datasets.collection import Collection
from texture_lib.datasets.samples import QUICK_SHAPE
from texture_lib.datasets.simulator import UM_PER_PIXEL, Imager
from texture_lib.datasets.simulator.stand_ins import sample_paper
from texture_lib.library import Library, Query, UnusableImages, storage
from texture_lib.library.indexing import index

LIBRARY_SUFFIX = ".texlib"


def folder_library(collection: Collection, folder: Path, method: str) -> Library:
    """A folder's library. It is indexed in the cache, so that next time only new images are described."""
    key = hashlib.sha256(os.fsencode(folder.resolve() / method)).hexdigest()[:16]
    kept = cache_folder() / "workbench" / f"{key}{LIBRARY_SUFFIX}"
    try:
        storage.replaceable(kept)
    except ValueError:  # damaged, and ours to make again
        kept.unlink()
    try:
        return index(collection, kept, method).library
    except UnusableImages as error:  # images that were sound last time; the others' work is kept
        sound = [i for i, name in enumerate(collection.names) if name not in error.left_out]
        if not sound:
            raise ValueError("\n".join(error.left_out.values())) from error
        library = index(collection.subset(sound), kept, method).library
        library.left_out.update(error.left_out)
        return library


def saved_library(path: Path) -> Library:
    """A saved library that can be matched against; one that is out of date says so now."""
    library = Library.load(path)
    _ = library.model
    return library


def save_beside_others(library: Library, folder: Path, name: str) -> Path:
    """Save under ``name``, numbered if that is taken, so that nothing is replaced."""
    endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    paths = (folder / f"{name}{ending}{LIBRARY_SUFFIX}" for ending in endings)
    path = next(path for path in paths if not os.path.lexists(path))
    library.save(path)
    return path


def simulated_print(number: int) -> Query:
    """A photograph of a part of a simulated sample's sheet that no reference shows."""
    pixels = sample_paper(number).photograph(QUICK_SHAPE, Imager(), seed=1000 + number)
    return Query.of(pixels, UM_PER_PIXEL, name=f"another area of simulated-{number:03}", simulated=True)
