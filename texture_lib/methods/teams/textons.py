"""Tilburg's random-feature textons (§2.2.3).

Features and textons are whole numbers within ±127. That keeps a description small, and makes their float32
products exact, so the nearest texton is the same on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from texture_lib.methods.base import Method
from texture_lib.methods.teams.common import GreyCrop, chi_squared, grey_crop, require_positive, standardise
from texture_lib.parallel import parallel_map

WEBER = 0.03  # the usual constant of Weber's-law contrast normalisation
STEP = 0.25  # features have a standard deviation near 6, so ±127 steps hold five of them
BLOCK = 2**18  # distances computed at a time, to stay in the processor's cache


def random_features(patches: np.ndarray, projection: np.ndarray) -> np.ndarray:
    """Each patch (a row) scaled to length ln(1 + ‖x‖ / 0.03), projected, and counted in steps of ``STEP``."""
    length = np.sqrt(np.einsum("ij,ij->i", patches, patches))[:, None]
    gain = np.log1p(length / WEBER) / np.where(length > 0, length, 1)
    return np.rint(patches @ projection.T * (gain / STEP)).clip(-127, 127).astype(np.int8)


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each point, the index of the closest centre: the largest x·c − ‖c‖²/2."""
    columns = centres.T.astype(np.float32)
    columns = np.vstack([columns, -(columns**2).sum(axis=0) / 2])
    rows = np.hstack([points, np.ones((len(points), 1), dtype=np.float32)], dtype=np.float32)
    step = max(BLOCK // len(centres), 1)
    return np.concatenate([(rows[i : i + step] @ columns).argmax(axis=1) for i in range(0, len(rows), step)])


def k_means(points: np.ndarray, count: int, rng: np.random.Generator, passes: int = 10) -> np.ndarray:
    """Lloyd's algorithm on whole numbers, from randomly chosen points. A centre that wins no point stays."""
    centres = points[rng.choice(len(points), count, replace=count > len(points))]
    values, each = points.astype(np.float64), np.arange(len(points))
    for _ in range(passes):
        owner = nearest(points, centres)
        members = scipy.sparse.coo_array((np.ones(len(points)), (owner, each)), shape=(count, len(points)))
        sizes = np.bincount(owner, minlength=count)
        won = sizes > 0
        centres[won] = np.rint((members @ values)[won] / sizes[won, None])
    return centres


def texton_histogram(features: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    """The share of the features that lies closest to each texton."""
    return np.bincount(nearest(features, codebook), minlength=len(codebook)) / len(features)


@dataclass(frozen=True)
class Textons(GreyCrop, Method):
    """How often each of a shared vocabulary of small patterns occurs in an image.

    ``crop``, ``size``, ``dimensions`` and ``patches`` are the thesis's M, N, D and sample size. The rest are
    our choice (reading 29). The thesis counts every patch of an image; we count a sample, so that a
    description need not hold the image. The score is minus half the χ² distance between two histograms.

    Parameters
    ----------
    crop : int
        The side of the central square that is used, in pixels.
    size : int
        The side of a patch, in pixels.
    dimensions : int
        The length of a patch's random projection.
    patches : int
        How many patches are drawn from an image.
    centres : int
        The textons that each reference adds to the codebook.
    kept : int
        The features that a reference keeps, to be counted once the codebook is known: 200 kB.
    max_textons : int
        A larger pool (over 120 references) is clustered down to this, so that fitting takes linear time.
    projection_seed : int
        References and queries must share the projection, so it has a seed of its own.
    """

    crop: int = 512
    size: int = 9
    dimensions: int = 20
    patches: int = 45_000
    centres: int = 10
    kept: int = 10_000
    max_textons: int = 1200
    projection_seed: int = 0

    transductive: ClassVar[bool] = True

    def __post_init__(self) -> None:
        require_positive(self, "crop", "size", "dimensions", "patches", "centres", "kept", "max_textons")

    def projection(self) -> np.ndarray:
        """The D × N² matrix of standard normal numbers."""
        # RandomState's stream is frozen, so a saved library meets the same matrix under any later NumPy.
        return np.random.RandomState(self.projection_seed).standard_normal((self.dimensions, self.size**2))

    def patch_features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The random features of patches at random places.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (patches, dimensions) array
        """
        grey = standardise(grey_crop(image, self.crop, smallest=self.size))
        windows = sliding_window_view(grey, (self.size, self.size))
        rows, columns = (rng.integers(places, size=self.patches) for places in windows.shape[:2])
        return random_features(windows[rows, columns].reshape(self.patches, -1), self.projection())

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        features = self.patch_features(image, rng)
        return {"centres": k_means(features, self.centres, rng), "features": features[: self.kept].copy()}

    def fit(
        self, descriptions: Sequence[dict[str, np.ndarray]], labels: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, np.ndarray]:
        # np.unique sorts, so the codebook does not depend on the order of the references.
        codebook = np.unique(np.concatenate([each["centres"] for each in descriptions]), axis=0)
        if len(codebook) > self.max_textons:
            codebook = k_means(codebook, self.max_textons, rng)
        histograms = parallel_map(lambda each: texton_histogram(each["features"], codebook), descriptions)
        return {"codebook": codebook, "histograms": np.stack(histograms)}

    def score(self, image: np.ndarray, model: dict[str, np.ndarray], rng: np.random.Generator) -> np.ndarray:
        histogram = texton_histogram(self.patch_features(image, rng), model["codebook"])
        return -chi_squared(histogram, model["histograms"]) / 2
