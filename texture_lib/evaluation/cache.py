"""Results kept on disk under a key of all that made them, so that a long study can resume."""

import dataclasses
import hashlib
import tempfile
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

import numpy as np

import texture_lib
from texture_lib.cache import cache_folder
from texture_lib.datasets.collection import Collection, Source, load
from texture_lib.methods import METHODS, Method
from texture_lib.parallel import parallel_map

NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-image", "PyWavelets", "pillow")


def remembered(
    compute: Callable[[dict[str, Method]], dict[str, np.ndarray]],
    methods: Mapping[str, Method],
    inputs: tuple[object, ...] | None,
) -> dict[str, np.ndarray]:
    """One array a method: from disk where it is there, and from ``compute(missing methods)`` otherwise.

    ``inputs`` are plain values that name the computation, or None to leave the disk alone. A user's own
    method is computed every time, because no key can cover everything that its code may call.
    """
    files = {}
    # If the files were edited since the import, there is no telling which version is running.
    if inputs is not None and _code_digest() == _IMPORTED:
        files = {name: _file(method, inputs) for name, method in methods.items() if _is_built_in(method)}
    results = {name: np.load(file) for name, file in files.items() if file.exists()}
    if missing := {name: method for name, method in methods.items() if name not in results}:
        results |= compute(missing)
        for name in missing.keys() & files.keys():
            _write_whole(files[name], results[name])
    return {name: results[name] for name in methods}


def images_digest(images: Collection) -> str:
    """A digest of every pixel, in order."""
    return _digest(parallel_map(_pixels_digest, images.sources, "Reading"))


def _pixels_digest(source: Source) -> str:
    pixels = np.ascontiguousarray(load(source))
    return _digest((pixels.shape, pixels.dtype.str, hashlib.sha256(pixels.data).hexdigest()))


def _is_built_in(method: Method) -> bool:
    if type(method) not in {type(each) for each in METHODS.values()}:
        return False
    values = [getattr(method, field.name) for field in dataclasses.fields(method)]
    # A folder, such as a pretrained model's, can change under the same name.
    return not any(
        callable(each) or (isinstance(each, str | Path) and Path(each).is_dir()) for each in values
    )


def _code_digest() -> str:
    package = Path(texture_lib.__file__).parent
    files = [file for file in sorted(package.rglob("*.py")) if file.parent.name not in ("plots", "app")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _digest(values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


def _file(method: Method, inputs: tuple[object, ...]) -> Path:
    return cache_folder() / "results" / f"{_digest((_IMPORTED, _VERSIONS, method, inputs))}.npy"


def _write_whole(path: Path, result: np.ndarray) -> None:
    path.parent.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
        np.save(draft, result, allow_pickle=False)
    Path(draft.name).replace(path)


_IMPORTED = _code_digest()
_VERSIONS = [version(name) for name in NUMERICAL_LIBRARIES]
