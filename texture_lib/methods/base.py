"""What a method is: three steps, and the random streams that they draw from."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

Role = Literal["reference", "fit", "query"]


@dataclass(frozen=True)
class Method:
    """A way to rank references against a query. Subclasses are frozen dataclasses of plain parameters.

    Images arrive as floats in 0..1, all grey (H, W) or all colour (H, W, 3). A step that cannot use an
    image raises ValueError, and the caller adds the image's name. Only ``describe`` and ``score`` are
    required. The attributes are how a method says what it needs and can do.

    Attributes
    ----------
    fitted_once : bool
        A query that is left out keeps the model fitted on all the images, without its label (reading 17).
        Set it where scores do not depend on the other references, or refitting for each query is too slow.
    transductive : bool
        That model learns from the images (a codebook, a whitening), which results must then say.
    uses_colour, uses_labels : bool
        If not, it is always given grey images, or is not refitted to hide a query's label.
    clean_area_only : bool
        Pixels that are not the paper's texture arrive as NaN.
    largest_side : int or None
        It looks only at a central square of this size, so the rest of a huge scan need not be converted.
    saves_model : bool
        A built-in method's model is kept in a saved library. Otherwise it is fitted again on loading.
    revision : int
        Raised when the same parameters come to give other descriptions.
    """

    fitted_once: ClassVar[bool] = False
    transductive: ClassVar[bool] = False
    uses_colour: ClassVar[bool] = True
    uses_labels: ClassVar[bool] = True
    clean_area_only: ClassVar[bool] = False
    saves_model: ClassVar[bool] = True
    revision: ClassVar[int] = 1

    @property
    def largest_side(self) -> int | None:
        return None

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> Any:
        """What stands for one reference.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator
            The only source of random numbers.

        Returns
        -------
        An array, or a tuple or dict of arrays.
        """
        raise NotImplementedError

    def fit(self, descriptions: Sequence[Any], labels: Sequence[Any], rng: np.random.Generator) -> Any:
        """What depends on all the references.

        Parameters
        ----------
        descriptions, labels : sequence
            One for each reference. A label of None is a paper of its own.
        rng : numpy.random.Generator

        Returns
        -------
        The model: by default, the descriptions stacked.
        """
        return stack(descriptions)

    def score(self, image: np.ndarray, model: Any, rng: np.random.Generator) -> np.ndarray:
        """How close a query is to each reference.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        model
            What :meth:`fit` gave.
        rng : numpy.random.Generator

        Returns
        -------
        (M,) array
            Higher is closer.
        """
        raise NotImplementedError

    def assess(
        self, image: np.ndarray, model: Any, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """:meth:`score`, with a confidence where the method can give one.

        Parameters
        ----------
        image, model, rng
            As for :meth:`score`.

        Returns
        -------
        scores : (M,) array
        confidences : (M,) array or None
            The chance that the query is each reference's paper.
        """
        return self.score(image, model, rng), None

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Numbers for a classifier: as many for an image of any size, and from that image alone.

        Parameters
        ----------
        image, rng
            As for :meth:`describe`.

        Returns
        -------
        (D,) array
            By default the description, if that is one array.
        """
        description = self.describe(image, rng)
        if isinstance(description, dict | tuple):
            raise ValueError(
                f"{type(self).__name__} has no features: its description is not one array, "
                "and it has no step `features`"
            )
        return np.ravel(description)


@dataclass(frozen=True)
class Symmetric(Method):
    """A method that describes a query just as it does a reference, with no random draw.

    A similarity matrix then needs each image's description only once.
    """

    def score(self, image: np.ndarray, model: Any, rng: np.random.Generator) -> np.ndarray:
        return self.score_description(self.describe(image, rng), model)

    def score_description(self, description: Any, model: Any) -> np.ndarray:
        """How close a described query is to each reference.

        Parameters
        ----------
        description
            What :meth:`describe` gave for the query.
        model
            What :meth:`fit` gave.

        Returns
        -------
        (M,) array
            Higher is closer.
        """
        raise NotImplementedError


def ability(method: Any, name: str) -> Any:
    """A method's attribute or step, or else the default, since a user's need not derive from ``Method``."""
    default = inspect.getattr_static(Method, name)
    return getattr(method, name, default.__get__(method) if hasattr(default, "__get__") else default)


def shortcut(method: Any, name: str) -> Any:
    """An optional quicker way to the method's own results, or None.

    A subclass may have changed any step, so a shortcut is never inherited.
    """
    return getattr(method, name) if name in vars(type(method)) else None


def stack(descriptions: Sequence[Any]) -> Any:
    """Descriptions joined along a new first axis, part by part."""
    first = descriptions[0]
    if isinstance(first, dict):
        return {key: stack([each[key] for each in descriptions]) for key in first}
    if isinstance(first, tuple):
        return tuple(stack(parts) for parts in zip(*descriptions, strict=True))
    return np.stack(descriptions)


def stream(seed: int, role: Role) -> np.random.Generator:
    """Random numbers that depend on the seed and the role alone, never on position or worker."""
    return np.random.default_rng([seed, ("reference", "fit", "query").index(role)])


class Runs(NamedTuple):
    """One method's scores for one query, with each of L references left out in turn (or none)."""

    scores: np.ndarray  #: (L, M), as the method alone would give them
    repeats: np.ndarray  #: (R, L, M): the same when the random draws are made again
    repeats_by_ratio: np.ndarray  #: (R, L, M): those when eq. 3.19 alone ranks the classes (reading 12)


class Assessment(NamedTuple):
    """What a method says of a query, with one number for each reference."""

    scores: np.ndarray
    confidences: np.ndarray | None = None  #: the chance that the query is that reference's paper
    magnifications: np.ndarray | None = None  #: how many times larger the query's texture seems
