"""What every notebook starts from: its images, its size, and its methods at that size."""

import dataclasses
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from texture_lib.datasets.appendix_b import SAMPLE_COUNT, appendix_b, with_appendix_b
from texture_lib.datasets.collection import Collection
from texture_lib.datasets.folders import load_collection
from texture_lib.datasets.samples import simulated_samples
from texture_lib.evaluation.selection import few_of_each
from texture_lib.methods import METHODS, Method, named, resolve
from texture_lib.plots.outputs import Outputs
from texture_lib.plots.sizes import SIZES
from texture_lib.plots.widgets import choice

TO_KEEP = 'To keep a default, name it: dict(method="vote", size=25).'


class Lesson(Outputs):
    """A notebook's images and size.

    Parameters
    ----------
    folder : path, optional
        Your own images. The default is ``TEXTURE_DATA``, or else the simulated samples.
    size : {"quick", "full"}, optional
        The default is ``TEXTURE_SIZE``, or else quick.

    Attributes
    ----------
    images : Collection
    simulated : bool
        Whether the images are the simulated samples.
    thesis_samples : bool
        Whether they are the 120 of Appendix B, real or simulated, so that published results apply.
    standard : bool
        Whether this is the saved run, simulated and quick, whose results the text may describe.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, size: str | None = None) -> None:
        size = size or os.environ.get("TEXTURE_SIZE") or "quick"
        if size not in SIZES:
            raise ValueError(f"unknown size {size!r}; choose from {', '.join(SIZES)}")
        self.folder = find_folder(folder or os.environ.get("TEXTURE_DATA"))
        if self.folder is None:
            self.images = simulated_samples(shape := SIZES[size].shape)
            source = f"Simulated paper, {shape[1]} × {shape[0]} pixels"
        else:
            self.images = with_appendix_b(load_collection(self.folder, labels_from_folders=True))
            source = f"Images in {self.folder.name}"
        super().__init__(source, SIZES[size], simulated=self.folder is None)
        self.thesis_samples = self.images.labels == [group or None for group in appendix_b()["group"]]
        self.standard = self.simulated and size == "quick"

    def __repr__(self) -> str:
        groups = len(set(self.images.labels) - {None})
        return f"{self.source}: {len(self.images)} images, {groups} labelled groups, {self.size.name} size"

    def by_size[Value](self, quick: Value, full: Value) -> Value:
        """Whichever value belongs to this lesson's size.

        Parameters
        ----------
        quick, full : any
        """
        return full if self.size.name == "full" else quick

    def method(self, method: str | Method, short: bool = False, **changes: Any) -> Any:
        """A method at this size.

        An instance keeps what differs from its defaults. That a default was meant cannot be seen, so those
        changes are printed.

        Parameters
        ----------
        method : str or Method
        short : bool
            A combined method then casts no more votes than in the sensitivity study.
        **changes
            Parameters that are used exactly as given.
        """
        found = resolve(method)
        if changes:
            found = dataclasses.replace(found, **changes)
        sized = {
            name: value for name, value in self.size.changes(found, short).items() if name not in changes
        }
        if sized and not any(resolve(method) is each for each in METHODS.values()):
            listed = ", ".join(f"{name} {getattr(found, name)} → {value}" for name, value in sized.items())
            print(f"{type(found).__name__} at {self.size.name} size: {listed}. {TO_KEEP}")
        return dataclasses.replace(found, **sized) if sized else found

    def methods(
        self, methods: Iterable[str | Method] | Mapping[str, Any], own: bool = False, short: bool = False
    ) -> dict[str, Any]:
        """Several methods at this size, by name.

        Parameters
        ----------
        methods : names or methods, or a mapping from names to them
            A mapping's value may be a dict of the arguments of `method`.
        own : bool
            Add those in my_methods.py.
        short : bool
            As for `method`.
        """
        given = dict(methods) if isinstance(methods, Mapping) else named(methods)
        mine = _own_methods() if own else {}
        if taken := sorted(mine.keys() & METHODS.keys()):
            raise ValueError(f"my_methods.py: {taken[0]!r} is the name of a built-in method; choose another")
        return {
            name: self.method(**(each if isinstance(each, dict) else {"method": each}), short=short)
            for name, each in (given | mine).items()
        }

    @property
    def own(self) -> dict[str, Any]:
        """The methods in my_methods.py, at this size."""
        return self.methods([], own=True)

    def find(self, path: str | os.PathLike[str]) -> Path | None:
        """A typed path, made absolute.

        Parameters
        ----------
        path : path
            It may start from the notebooks, from the project, or with ``~``.
        """
        return find_folder(path)

    def few(self, each: int) -> Collection:
        """A few images from each of at most nine groups.

        Parameters
        ----------
        each : int
            The most from one group.
        """
        return self.images.subset(few_of_each(self.images, each))

    def sample(self, number: int) -> int:
        """The index of one of the thesis's samples; in another folder, of the image as far along.

        Parameters
        ----------
        number : int
            From 1 to 120.
        """
        return (number - 1) * len(self.images) // SAMPLE_COUNT

    def pick(self, description: str, number: int = 1) -> Any:
        """A control that chooses an image's index.

        Parameters
        ----------
        description : str
        number : int
            The thesis's sample at which it starts.
        """
        return choice(description, {name: i for i, name in enumerate(self.images.names)}, self.sample(number))


def find_folder(folder: str | os.PathLike[str] | None) -> Path | None:
    """The folder or file; a relative one may start from the notebooks or from the project."""
    if not folder:
        return None
    path = Path(folder).expanduser()
    return (path if path.exists() or not (".." / path).exists() else ".." / path).resolve()


def _own_methods() -> dict[str, Any]:
    """Read afresh each time, so that an edit needs no restart. Tests and saved outputs name no file."""
    path = Path(os.environ.get("TEXTURE_METHODS", "my_methods.py"))
    module = sys.modules["my_methods"] = ModuleType("my_methods")
    if path.is_file():
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return dict(getattr(module, "METHODS", {}))
