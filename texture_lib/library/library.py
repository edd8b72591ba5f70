"""Match prints against described references."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from texture_lib.library import answers, queries
from texture_lib.library.answers import Answer, Compared
from texture_lib.library.entries import Reference, attempt
from texture_lib.library.references import References
from texture_lib.methods.fitted import Fitted
from texture_lib.parallel import parallel_map
from texture_lib.photographs.comparable import Comparable


class Library(References):
    """References described by one method. Make one with :meth:`build` or :meth:`load`.

    Attributes
    ----------
    names, labels : list
        One for each reference. A label of None is a paper of its own.
    left_out : dict
        The images that could not be used, each with the reason.
    um_per_pixel : float or None
        The scale to which images of a known scale are resampled.
    """

    def scores(self, image: Any, *, um_per_pixel: float | None = None) -> np.ndarray:
        """How close a query is to each reference.

        Parameters
        ----------
        image : path, array or Photograph
        um_per_pixel : float, optional
            Its scale, in place of any that the file or its metadata gives.

        Returns
        -------
        (M,) array
            In the references' order; higher is closer.
        """
        fitted, (seen,) = self._comparable([image], um_per_pixel)
        return fitted.scores(seen)

    def match(
        self, image: Any, top: int | None = 5, *, um_per_pixel: float | None = None, among: Any = None
    ) -> pd.DataFrame:
        """The best references for a print.

        Parameters
        ----------
        image, top, um_per_pixel, among
            As for :meth:`identify`.

        Returns
        -------
        DataFrame
            Best first: name, label, score, confidence, accepted, verdict, warnings, cause, roughness and the
            reference's metadata.
        """
        return self._answer(image, top, um_per_pixel, among)[0].table.reset_index(drop=True)

    def identify(
        self, image: Any, top: int | None = 5, *, um_per_pixel: float | None = None, among: Any = None
    ) -> Answer:
        """Which paper is a print on?

        Parameters
        ----------
        image : path, array or Photograph, or a list of them
            Several photographs of one print give one answer.
        top : int or None
            How many references to list. It does not change the verdict.
        um_per_pixel : float, optional
            The scale, in place of any that the file or its metadata gives.
        among : positions or mask, optional
            The references to keep.

        Returns
        -------
        Answer
        """
        answer, seen = self._answer(image, top, um_per_pixel, among)
        return replace(answer, prints=[Compared.of(each) for each in seen])

    def identify_each(
        self, prints: Sequence[Any], top: int | None = 5, *, among: Any = None
    ) -> list[Answer | str]:
        """:meth:`identify` for a box of prints, on all cores.

        Parameters
        ----------
        prints : sequence
            For each print, its photograph or a list of them.
        top, among
            As for :meth:`identify`.

        Returns
        -------
        list of Answer or str
            Each print's answer, or why it has none.
        """
        return parallel_map(
            partial(attempt, partial(self.identify, top=top, among=among)), prints, "Matching"
        )

    def _answer(
        self, image: Any, top: int | None, um_per_pixel: Any, among: Any
    ) -> tuple[Answer, list[Comparable]]:
        if top is not None and top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        allowed = np.full(len(self), among is None)
        allowed[[] if among is None else list(among)] = True
        if not allowed.any():
            raise ValueError("no reference is left to match against; widen the filters")
        fitted, seen = self._comparable(image, um_per_pixel)
        # Simulated samples bear real brands' names, which must never be given to a real print.
        barred = self.simulated & (not all(each.photograph.simulated for each in seen))
        said = [queries.warnings_of(each, self._usual_sharpness, self._by_checksum) for each in seen]
        return answers.answer(fitted, self.references, seen, allowed, barred, top, said), seen

    def _comparable(self, image: Any, um_per_pixel: Any) -> tuple[Fitted, list[Comparable]]:
        photographs = queries.photographs_of(image, um_per_pixel)
        fitted = self.fitted.for_queries(photographs)
        different: dict[Any, Comparable] = {}  # a copy is no further evidence
        for each in photographs:
            seen = queries.read(each, fitted, self._by_checksum)
            different.setdefault((each.checksum, each.region), seen)
        return fitted, list(different.values())

    @cached_property
    def _by_checksum(self) -> dict[str, Reference]:
        return {each.record.checksum: each for each in self.references}

    @cached_property
    def _usual_sharpness(self) -> float:
        return float(np.median([each.record.sharpness for each in self.references]))
