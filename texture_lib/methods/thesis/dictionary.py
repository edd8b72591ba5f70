"""What all of the thesis's methods share: patches, and a dictionary of their eigentextures."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np

from texture_lib.core import Eigentexture, patches, weights
from texture_lib.core.fast import eigentexture
from texture_lib.core.fast.screen import Screen
from texture_lib.core.fast.subspaces import Subspaces
from texture_lib.core.patches import Order
from texture_lib.core.similarities import first_vector
from texture_lib.methods.base import Method, Runs, stack
from texture_lib.photographs.pixels import to_grey

#: Bounds the memory: at 8p, a patch is 64 times its final size when it is cut.
RESAMPLED_AT_ONCE = 100


def runs_of(items: np.ndarray, length: int) -> list[np.ndarray]:
    """The items, ``length`` at a time; the last run may be shorter."""
    return np.split(items, range(length, len(items), length))


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The eigentextures of M references.

    Attributes
    ----------
    vectors : ndarray, (M, n, d)
        As rows, so that all classes form one matrix.
    values : ndarray, (M, n)
    """

    vectors: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.values)

    @property
    def bases(self) -> np.ndarray:
        """U_j for every class, (M, d, n)."""
        return self.vectors.swapaxes(1, 2)

    def weights(self, standing: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Eq. 3.7, over all the classes or those marked.

        Parameters
        ----------
        standing : (M,) array of bool, optional

        Returns
        -------
        (n,) array
            w, which sums to 1.
        """
        return weights(self.values[standing])

    @cached_property
    def order(self) -> np.ndarray:
        """The classes in an order set by their content. Ties and rounding follow it, not the order given."""
        return np.lexsort(self.values.astype(np.float32).round(3).T)

    @cached_property
    def positions(self) -> np.ndarray:
        """Each class's position in :attr:`order`."""
        return np.argsort(self.order)

    # The rest is what voting needs, in that order. It is made on first use, and never saved.

    @cached_property
    def subspaces(self) -> Subspaces:
        return Subspaces.of([self.vectors[j] for j in self.order])

    @cached_property
    def sorted_vectors(self) -> np.ndarray:
        return self.vectors[self.order]

    @cached_property
    def first_vectors(self) -> np.ndarray:
        return first_vector(self.bases)[self.order]

    @cached_property
    def patch_screen(self) -> Screen:
        return Screen.of(self.subspaces.rows, self.values[self.order])

    @cached_property
    def basis_screen(self) -> Screen:
        return Screen.of(self.sorted_vectors, self.values[self.order])


@dataclass(frozen=True)
class Eigentextures(Method):
    """Describes a reference by the leading singular vectors of its patches (§3.1).

    Parameters
    ----------
    size : int
        p, the side of a patch in pixels.
    patches : int
        N, the patches behind an eigentexture.
    rank : int
        n_U, the vectors kept.
    resample : int
        Patches are cut this many times larger, and shrunk to p (§3.5.2).
    order : {"rows", "columns", "mixed"}
        How a patch is unrolled (§3.5.2).
    centre : bool
        Subtract each patch's mean, which the thesis does not (reading 7).
    precision : {"float32", "float64"}
        In float64, votes are also decided without the screen's estimates.
    """

    uses_labels: ClassVar[bool] = False
    saves_model: ClassVar[bool] = False

    size: int = 25
    patches: int = 3000
    rank: int = 30
    resample: int = 1
    order: Order = "rows"
    centre: bool = False
    precision: Literal["float32", "float64"] = "float32"

    def __post_init__(self) -> None:
        self._require_counts("size", "patches", "rank", "resample")
        self._require("order", self.order in get_args(Order), "rows, columns or mixed")
        self._require("precision", self.precision in ("float32", "float64"), "float32 or float64")

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        basis, values = self.eigentexture(image, rng)
        return {"vectors": basis.T, "values": values}

    def fit(self, descriptions: Sequence[Any], labels: Sequence[Any], rng: np.random.Generator) -> Dictionary:
        return Dictionary(**stack(descriptions))

    def to_grey(self, description: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The grey image's description, from the colour one: eq. 3.1 on the luma of U Σ.

        Parameters
        ----------
        description : dict
            From :meth:`describe`. A grey one is returned as it is.

        Returns
        -------
        dict
        """
        scaled = description["vectors"] * description["values"][:, None]
        if scaled.shape[1] == self.size**2:
            return description
        rows = to_grey(scaled.reshape(len(scaled), -1, 3)).astype(self.precision)
        basis, values = eigentexture(patches.centre(rows) if self.centre else rows, self.rank)
        return {"vectors": basis.T, "values": values}

    def shortened(self) -> Self:
        """The method as the sensitivity study runs it (reading 26)."""
        return self

    def score_together(
        self,
        methods: Sequence[Any],
        image: np.ndarray,
        model: Dictionary,
        left_out: Sequence[int | None],
        seed: int,
        repeats: int = 0,
    ) -> list[Runs]:
        """Each method's own scores, with the work that they share done once.

        A reference that is left out gets no votes and no share in the weights (reading 17).

        Parameters
        ----------
        methods : sequence
            Those whose :meth:`shared_part` this is.
        image : (H, W) or (H, W, 3) array
        model : Dictionary
        left_out : sequence
            The position of each reference to leave out in turn, or None to leave out none.
        seed : int
        repeats : int
            How often the random draws are made again (reading 18).

        Returns
        -------
        list of Runs
            One for each method.
        """
        standing = [np.arange(len(model)) != position for position in left_out]
        groups: dict[Hashable, list[int]] = {}
        for i, method in enumerate(methods):
            groups.setdefault(method._query_kind(), []).append(i)
        runs: dict[int, Runs] = {}
        for group in groups.values():
            alike = [methods[i] for i in group]
            found = alike[0]._score_alike(alike, image, model, standing, seed, repeats)
            runs.update(zip(group, found, strict=True))
        return [runs[i] for i in range(len(methods))]

    def eigentexture(self, image: np.ndarray, rng: np.random.Generator) -> Eigentexture:
        """Eq. 3.1 on N random patches.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        Eigentexture
        """
        return eigentexture(self.cut(image, self.corners(image, self.patches, rng)), self.rank)

    def corners(self, image: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Where to cut ``count`` patches.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        count : int
        rng : numpy.random.Generator

        Returns
        -------
        (count, 2) array
            The row and column of each top left corner.
        """
        return patches.draw_corners(image, count, self.size * self.resample, rng)

    def cut(self, image: np.ndarray, corners: np.ndarray) -> np.ndarray:
        """The patches at these corners, prepared as the parameters say.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        corners : (count, 2) array

        Returns
        -------
        (count, d) array
            One patch a row.
        """
        side = self.size * self.resample
        if self.resample == 1:
            rows = patches.cut_patches(image, corners, side)
        else:
            from skimage.transform import downscale_local_mean

            batches = runs_of(corners, RESAMPLED_AT_ONCE)
            large = (
                patches.cut_patches(image, each, side).reshape(len(each), side, side, -1) for each in batches
            )
            small = [downscale_local_mean(each, (1, self.resample, self.resample, 1)) for each in large]
            rows = np.vstack(small).reshape(len(corners), -1)
        rows = rows.astype(self.precision, copy=False)
        if self.order != "rows":
            # The corners are random, so their parity is a fair coin.
            which = corners.sum(axis=1) % 2 == 1 if self.order == "mixed" else slice(None)
            rows = patches.reorder(rows, self.size, which)
        return patches.centre(rows) if self.centre else rows

    def shared_part(self) -> Eigentextures:
        """The part of this method that builds the dictionary: methods with equal parts can share one."""
        return Eigentextures(**{field.name: getattr(self, field.name) for field in fields(Eigentextures)})

    def _require_counts(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            self._require(name, isinstance(value, Integral) and int(value) >= 1, "a whole number from 1")

    def _require(self, name: str, holds: bool, expected: str) -> None:
        if not holds:
            raise ValueError(f"{name} must be {expected}, not {getattr(self, name)!r}")
