"""A method fitted to references. Libraries, matrices, lessons and the map all stand on this one object."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from texture_lib.datasets.collection import Collection
from texture_lib.methods.base import Assessment, Method, ability, shortcut, stream
from texture_lib.parallel import parallel_map
from texture_lib.photographs.comparable import Comparable, Sampling, common_sampling, comparable
from texture_lib.photographs.photograph import Photograph


@dataclass(frozen=True, eq=False)
class Fitted:
    """A method, with its descriptions of some references and the model that it fits to them.

    Attributes
    ----------
    method : Method
    seed : int
    sampling : Sampling
        The scale and colour to which references and queries are brought.
    descriptions, labels : sequence
        One for each reference. With none, the object can still describe.
    """

    method: Method
    seed: int
    sampling: Sampling
    descriptions: Sequence[Any] = ()
    labels: Sequence[Any] = ()

    @classmethod
    def empty(cls, references: Sequence[Photograph], method: Method, seed: int = 0) -> Fitted:
        """Ready to describe these references, at the sampling that they have in common."""
        if not references:
            raise ValueError("there are no reference images")
        return cls(method, seed, common_sampling(references, ability(method, "uses_colour")))

    @classmethod
    def of(cls, references: Collection, method: Method, seed: int = 0) -> Fitted:
        """Describe a collection on all cores, a few images in memory at a time, and fit the method to it."""
        empty = cls.empty(references.photographs, method, seed)
        descriptions = parallel_map(empty._description, references.photographs, "Describing")
        return replace(empty, descriptions=descriptions, labels=references.labels).ready()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def model(self) -> Any:
        """What the method makes of all the descriptions and labels."""
        fit = ability(self.method, "fit")
        return fit(list(self.descriptions), list(self.labels), stream(self.seed, "fit"))

    def ready(self, model: Any = None) -> Fitted:
        """Itself with its model in place, a saved one or else one fitted now, before workers ask for it."""
        vars(self)["model"] = self.model if model is None else model
        return self

    def comparable(self, photograph: Photograph) -> Comparable:
        """The photograph as this method and these references need it."""
        needs = ability(self.method, "largest_side"), ability(self.method, "clean_area_only")
        return comparable(photograph, self.sampling, *needs)

    def describe(self, seen: Comparable) -> Any:
        """The description of one reference."""
        with naming(seen.photograph.name):
            return self.method.describe(seen.masked, stream(self.seed, "reference"))

    def features(self, seen: Comparable) -> np.ndarray:
        """One image's numbers for a classifier. They do not depend on the references."""
        with naming(seen.photograph.name):
            return ability(self.method, "features")(seen.masked, stream(self.seed, "reference"))

    def for_queries(self, photographs: Sequence[Photograph]) -> Fitted:
        """Itself; or, for a grey query of colour references, the same in grey if the method can tell that."""
        grey = self.sampling.colour and not all(each.header.colour for each in photographs)
        return self.in_grey if grey and hasattr(self.method, "to_grey") else self

    @cached_property
    def in_grey(self) -> Fitted:
        """The same references, as their grey images would have been described."""
        descriptions = parallel_map(self.method.to_grey, list(self.descriptions))  # type: ignore[attr-defined]
        return replace(self, sampling=self.sampling._replace(colour=False), descriptions=descriptions)

    def without(self, position: int) -> Fitted:
        """Fitted again, without one reference."""
        descriptions, labels = (
            [x for i, x in enumerate(each) if i != position] for each in (self.descriptions, self.labels)
        )
        return replace(self, descriptions=descriptions, labels=labels)

    def scores(self, seen: Comparable) -> np.ndarray:
        """One score a reference; higher is closer."""
        with naming(seen.photograph.name):
            return self.checked(self.method.score(seen.masked, self.model, stream(self.seed, "query")))

    def assess(self, *seen: Comparable) -> list[Assessment]:
        """Scores and confidences for one print; and then, if it has several photographs, for each alone.

        Unless the method can weigh several together, their scores are averaged, and so are their confidences.
        A photograph with too little clean texture is no evidence for any paper.
        """
        weigh, assess = shortcut(self.method, "assess_measured"), ability(self.method, "assess")

        def measure(image: np.ndarray) -> Any:
            if weigh:
                return self.method.measure(image)  # type: ignore[attr-defined]
            return assess(image, self.model, stream(self.seed, "query"))

        def together(positions: Sequence[int]) -> Assessment:
            usable = [i for i in positions if seen[i].usable]
            some = [measured[i] for i in usable or positions]
            parts = weigh(some, self.model) if weigh else map(_mean, zip(*some, strict=True))
            found = Assessment(*(None if part is None else self.checked(part) for part in parts))  # type: ignore[arg-type]
            if found.confidences is not None and not usable:
                return found._replace(confidences=np.zeros(len(self)))
            return found

        with naming(", ".join(each.photograph.name for each in seen)):
            measured, everyone = [measure(each.masked) for each in seen], range(len(seen))
            return [together(everyone), *(together([i]) for i in everyone if len(seen) > 1)]

    def _description(self, photograph: Photograph) -> Any:
        return self.describe(self.comparable(photograph))

    def checked(self, given: Any) -> np.ndarray:
        """What a method gave, if it is one number for each reference."""
        scores = np.asarray(given)
        if scores.shape != (len(self),):
            raise ValueError(f"the method gave scores of shape {scores.shape} for {len(self)} references")
        if np.isnan(scores).any():
            raise ValueError("the method gave NaN for a score")
        return scores


def ranking(scores: np.ndarray, seed: int = 0) -> np.ndarray:
    """Each row's references, best first. Equal scores are ordered by the seed, not by position (reading 9).

    Parameters
    ----------
    scores : (..., M) array
    seed : int

    Returns
    -------
    (..., M) array of positions
    """
    tie_breaks = np.random.default_rng(seed).random(scores.shape[-1])
    return np.lexsort((np.broadcast_to(tie_breaks, scores.shape), -scores.astype(float)))


def _mean(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    return None if parts[0] is None else np.mean(parts, axis=0)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the name of an image or a method in front of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}" if name else error) from error
