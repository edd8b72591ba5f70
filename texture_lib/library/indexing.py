"""Bring a library file up to date with a folder, describing only what is new."""

import hashlib
import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from texture_lib.datasets.collection import as_collection
from texture_lib.library import storage
from texture_lib.library.describing import Describer, in_one_colour
from texture_lib.library.entries import Facts, Unusable, attempt, checksum, entry_key, make_entry
from texture_lib.library.library import Library, UnusableImages
from texture_lib.library.packing import pack_entry, unpack_entry
from texture_lib.library.recipes import method_from, recipe_of, with_parameters
from texture_lib.library.scale import common_scale
from texture_lib.methods import Method, resolve
from texture_lib.parallel import parallel_map


class Indexed(NamedTuple):
    """The saved library, how many images were described for it, and the names that it no longer has."""

    library: Library
    described: int
    removed: list[str]


def index(
    images: Any,
    output: str | os.PathLike[str],
    method: str | Method | None = None,
    seed: int | None = None,
    parameters: dict[str, Any] | None = None,
) -> Indexed:
    """Save the library of a folder or collection, reusing what an earlier or interrupted run described.

    ``method`` and ``seed`` default to those of the library already at ``output``. Unusable images are named
    in ``left_out``; but if the earlier library has one of them, that library stays, and this raises.
    """
    output = Path(output)
    earlier = storage.replaceable(output) or {}
    if method is None and earlier:
        method = method_from(earlier["method"], None, output)
    seed = earlier.get("seed", 0) if seed is None else seed
    chosen = with_parameters(resolve(method), parameters or {})
    collection = as_collection(images)
    scale, zooms = common_scale(collection)
    named = list(zip(collection.sources, collection.names, strict=True))
    digests = parallel_map(partial(attempt, checksum), named, "Checking")
    jobs = list(zip(collection.sources, collection.names, zooms, digests, strict=True))
    drafts = output.resolve().with_name(f"{output.name}.partial")
    drafts.mkdir(parents=True, exist_ok=True)

    def run(describer: Describer) -> tuple[Library, int]:
        settings = [recipe_of(chosen), seed, describer.colour]
        reusable = settings == [earlier.get(name) for name in ("method", "seed", "colour")]
        known = {each.key: each for each in map(Facts._make, earlier["facts"] if reusable else [])}
        stem = drafts / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]
        outcomes: list[Any] = [
            digest if isinstance(digest, Unusable) else known.get(entry_key(digest, zoom))
            for _, _, zoom, digest in jobs
        ]
        missing = [i for i, outcome in enumerate(outcomes) if outcome is None]
        work = partial(attempt, partial(_draft, describer, stem))
        described, loose = 0, {}
        for i, result in zip(
            missing, parallel_map(work, [jobs[i] for i in missing], "Describing"), strict=True
        ):
            outcomes[i] = result if isinstance(result, Unusable) else result.facts
            if isinstance(result, _Draft):
                loose[result.facts.key] = result.file
                described += result.new
        shelf = storage.FileShelf(output, loose)
        return Library.assemble(collection, describer, scale, outcomes, shelf), described

    try:
        library, described = in_one_colour(collection, chosen, seed, run)
        if library.left_out.keys() & set(earlier.get("names", [])):
            kept = (
                f"{output} still has what can no longer be read, so it was left as it is. Restore or remove:"
            )
            raise UnusableImages(library.left_out, None, kept)
        storage.write(library, output, drafts)
        for draft in drafts.glob("*.draft"):
            draft.unlink()
    finally:
        with suppress(OSError):  # it stays while it holds work to resume from
            drafts.rmdir()
    library.shelf = storage.FileShelf(output.resolve())
    present = set(library.names)
    return Indexed(library, described, [name for name in earlier.get("names", []) if name not in present])


class _Draft(NamedTuple):
    facts: Facts
    file: Path
    new: bool


def _draft(describer: Describer, stem: Path, source: Any, name: str, zoom: float, digest: str) -> _Draft:
    """Put one entry in a file of its own, unless an interrupted run left it there whole."""
    file = Path(f"{stem}-{entry_key(digest, zoom)}.draft")
    with suppress(*storage.DAMAGE):
        return _Draft(unpack_entry(file.read_bytes()).facts, file, False)
    entry = make_entry(describer, source, name, zoom, digest)
    file.write_bytes(pack_entry(entry))
    return _Draft(entry.facts, file, True)
