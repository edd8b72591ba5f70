"""A library's references, described by one method."""

import os
import warnings
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from texture_lib.datasets.collection import Collection, count_papers, rows_table
from texture_lib.datasets.folders import LeftOutWarning, as_collection
from texture_lib.library import merging, storage
from texture_lib.library.checks import MOST_WARNINGS, doubtful_labels
from texture_lib.library.entries import Entry, UnusableImages, attempt, gathered, make_entry
from texture_lib.library.settings import method_from, settings_of
from texture_lib.library.storage import Contents
from texture_lib.methods import Method, resolve
from texture_lib.methods.base import ability
from texture_lib.methods.fitted import Fitted
from texture_lib.parallel import parallel_map
from texture_lib.photographs.comparable import Sampling
from texture_lib.photographs.metadata import SIMULATED, is_yes
from texture_lib.photographs.photograph import is_file


class References:
    """All of a library but its search: how it is made, saved and merged, and what it holds."""

    def __init__(self, method: Method, contents: Contents) -> None:
        self.method, self.contents = method, contents
        self.settings, self.seed, (self.um_per_pixel, self.colour), self.references, self.left_out = contents
        self.names = [each.name for each in self.references]
        self.labels = [each.label for each in self.references]

    @classmethod
    def build(
        cls,
        images: Any,
        method: str | Method | None = None,
        labels: Iterable[Any] | None = None,
        names: Iterable[str] | None = None,
        seed: int = 0,
        *,
        skip_unusable: bool = False,
    ) -> Self:
        """Describe references on all cores, and fit the method to them.

        Whatever is odd about them (:attr:`notes` and :meth:`check`) is given as a warning.

        Parameters
        ----------
        images : collection, folder, or iterable of arrays or paths
        method : str or Method, optional
            By default, the recommended one.
        labels, names : iterable, optional
            In place of those that the files have.
        seed : int
        skip_unusable : bool
            Name images that are damaged or too small in ``left_out``, and do not raise.

        Returns
        -------
        Library

        Raises
        ------
        UnusableImages
            It names them all, and holds the library of the others.
        """
        collection = as_collection(images, labels, names)
        fitted = Fitted.empty(collection.photographs, resolve(method), seed)
        return cls.described(collection, fitted, skip_unusable).ready().announced()

    @classmethod
    def described(cls, collection: Collection, by: Fitted, skip_unusable: bool = False) -> Self:
        """:meth:`build` by the method, seed and sampling of a fitted object, but not yet fitted.

        Parameters
        ----------
        collection : Collection
        by : Fitted
        skip_unusable : bool
            As in :meth:`build`.

        Returns
        -------
        Library
        """
        outcomes = parallel_map(
            partial(attempt, partial(make_entry, by)), collection.photographs, "Describing"
        )
        references, failures = gathered(collection, outcomes)
        left_out = collection.left_out | failures
        library = cls(by.method, Contents(settings_of(by.method), by.seed, by.sampling, references, left_out))
        if failures and not skip_unusable:
            raise UnusableImages(failures, library)
        return library

    @classmethod
    def load(cls, path: str | os.PathLike[str], method: str | Method | None = None) -> Self:
        """Open a saved library.

        Parameters
        ----------
        path : path
        method : str or Method, optional
            A user's own method is passed in again, since a library never imports anything.

        Returns
        -------
        Library
        """
        contents, model = storage.read(Path(path).expanduser())
        chosen = method_from(contents.settings, None if method is None else resolve(method), Path(path))
        sampling = contents.sampling._replace(
            colour=contents.sampling.colour and ability(chosen, "uses_colour")
        )
        # An earlier version may have known fewer parameters.
        settings = settings_of(chosen) | {"revision": contents.settings["revision"]}
        library = cls(chosen, contents._replace(settings=settings, sampling=sampling))
        return library if library.outdated else library.ready(model)

    def save(
        self, path: str | os.PathLike[str], aside: Path | None = None, keep_earlier: bool = True
    ) -> Path | None:
        """Write one file, whole or not at all.

        Parameters
        ----------
        path : path
            Only a library is ever replaced.
        aside : path, optional
            The folder for the draft, if not the file's own.
        keep_earlier : bool
            Keep the library that is replaced beside the new one, as ``NAME.1.bak``, ``NAME.2.bak``…

        Returns
        -------
        Path or None
            Where the earlier library is kept.
        """
        saves_model = self.settings["built_in"] and ability(self.method, "saves_model") and not self.outdated
        model = self.model if saves_model else None
        return storage.write(Path(path).expanduser(), self.contents, model, aside, keep_earlier)

    def merge(self, other: Any, *, skip_unusable: bool = False) -> Self:
        """A new library with these references and another's. The photographs of these are not needed.

        An image that both have under one name is kept once. Another image of that name gets a number.

        Parameters
        ----------
        other : Library, a saved one's path, a folder or a collection
            Images are described to match. A library must have this one's method, seed and scale.
        skip_unusable : bool
            As in :meth:`build`.

        Returns
        -------
        Library
        """
        source = os.fspath(other) if is_file(other) else "the added references"
        if is_file(other) and not Path(other).expanduser().is_dir():
            other = self.load(other, None if self.settings["built_in"] else self.method)
        elif not isinstance(other, References):
            collection = as_collection(other)
            scale, colour = Fitted.empty(collection.photographs, self.method).sampling
            sampling = Sampling(self.um_per_pixel or scale, self.colour and colour)
            other = self.described(collection, Fitted(self.method, self.seed, sampling), skip_unusable)
        parts = [each.contents for each in (self, other)]
        if self.colour != other.colour:
            parts = [merging.in_grey(each.contents, each.fitted) for each in (self, other)]
        return type(self)(self.method, merging.merged(parts[0], parts[1], source)).ready()

    def ready(self, model: Any = None) -> Self:
        """With its model in place: a saved one, or one fitted now to the entries that are sound.

        Parameters
        ----------
        model : optional
            The saved one.

        Returns
        -------
        Library
            Itself, or a new one if some entries are damaged.
        """
        try:
            self.fitted.ready(model)
        except storage.DamagedEntry:
            return self.undamaged().ready()
        return self

    def undamaged(self) -> Self:
        """Without the references whose entries are damaged, which are named in ``left_out``."""
        sound = storage.sound(self.references)
        if len(sound) == len(self):
            return self
        names = sorted(set(self.names) - {each.name for each in sound})
        damaged = {name: f"{name}: its entry in the library is damaged" for name in names}
        if not sound:
            raise UnusableImages(damaged)
        warnings.warn(f"left out: {'; '.join(damaged.values())}", LeftOutWarning, stacklevel=2)
        return type(self)(
            self.method, self.contents._replace(references=sound, left_out=self.left_out | damaged)
        )

    def announced(self) -> Self:
        """Itself, after a warning of each note and of the first doubtful labels."""
        doubts = self.check()
        if more := len(doubts[MOST_WARNINGS:]):
            doubts[MOST_WARNINGS:] = [f"and {more:,} more doubts; the page and Library.check() list them all"]
        for sentence in [*self.notes, *doubts]:
            warnings.warn(sentence, stacklevel=3)
        return self

    def __len__(self) -> int:
        return len(self.references)

    def __repr__(self) -> str:
        return f"<Library of {len(self)} images of {self.papers} papers>"

    @cached_property
    def fitted(self) -> Fitted:
        """The method, fitted to the references. A loaded library reads their descriptions when asked."""
        if self.outdated:
            raise ValueError(
                f"this library was described by revision {self.settings['revision']} of "
                f"{self.settings['name']}, which is now at revision {ability(self.method, 'revision')}; "
                "index its folder again"
            )
        return Fitted(
            self.method, self.seed, self.contents.sampling, storage.Descriptions(self.references), self.labels
        )

    @property
    def model(self) -> Any:
        """What the method fitted to the references."""
        return self.fitted.model

    @property
    def outdated(self) -> bool:
        """Whether the method has changed since it described the references, so that they cannot be scored."""
        return bool(self.settings["revision"] != ability(self.method, "revision"))

    @property
    def papers(self) -> int:
        """How many papers the references stand for."""
        return count_papers(self.labels)

    @cached_property
    def metadata(self) -> pd.DataFrame:
        """One row a reference."""
        return rows_table([each.metadata for each in self.references])

    @cached_property
    def simulated(self) -> np.ndarray:
        """For each reference, whether its metadata says that it is simulated."""
        return np.array([is_yes(each.metadata.get(SIMULATED)) for each in self.references])

    @property
    def roughness(self) -> np.ndarray:
        """Each reference's :func:`~texture_lib.roughness`; NaN where the library does not have it."""
        return np.array([each.record.roughness for each in self.references], float)

    @property
    def notes(self) -> list[str]:
        """What is odd about the references' photographs, such as a coarser scale than the rest."""
        return [f"{each.name}: {note}" for each in self.references for note in each.record.notes]

    def check(self) -> list[str]:
        """Test the labels against the textures, if the method can compare references with each other.

        Returns
        -------
        list of str
            A sentence for each label whose images disagree, and each pair that looks like one paper.
        """
        return doubtful_labels(self.fitted, self.names, ~self.simulated)

    def entries(self, positions: Iterable[int]) -> list[Entry]:
        """These references' entries, each with a JPEG ``thumbnail`` and a JPEG ``crop`` of its middle.

        Parameters
        ----------
        positions : iterable of int

        Returns
        -------
        list of Entry
        """
        return list(storage.entries([self.references[i] for i in positions]))
