"""Local binary patterns, from scikit-image: the baseline that most people would try first."""

from dataclasses import dataclass

import numpy as np

from texture_lib.methods.base import Symmetric
from texture_lib.methods.teams.common import GreyCrop, grey_crop, require_positive


def pattern_histogram(grey: np.ndarray, radius: int) -> np.ndarray:
    """The share of pixels with each rotation-invariant uniform pattern of 8 × radius neighbours."""
    from skimage.feature import local_binary_pattern

    neighbours = 8 * radius
    # Patterns record ties, so they need whole grey levels; 16 bits keep the faint texture of smooth paper.
    levels = np.rint(grey * 65535).astype(np.int64)
    codes = local_binary_pattern(levels, neighbours, radius, method="uniform")
    return np.bincount(codes.astype(np.intp).ravel(), minlength=neighbours + 2) / codes.size


def hellinger(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """‖√a − √b‖ / √2 over the last axis: 0 for equal histograms, 1 for those with no bin in common."""
    return np.linalg.norm(np.sqrt(a) - np.sqrt(b), axis=-1) / np.sqrt(2)


@dataclass(frozen=True)
class LocalBinaryPatterns(GreyCrop, Symmetric):
    """How often each pattern of brighter and darker neighbours surrounds a pixel.

    The score is minus the Hellinger distance between two images' histograms of patterns.

    Parameters
    ----------
    crop : int
        The side of the central square that is used, in pixels.
    radii : tuple of int
        The circles of neighbours, in pixels. One of radius r has 8 r neighbours.
    """

    crop: int = 1024
    radii: tuple[int, ...] = (1, 2, 3)

    def __post_init__(self) -> None:
        require_positive(self, "crop", "radii")

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        grey = grey_crop(image, self.crop, smallest=2 * max(self.radii) + 1)
        histograms = [pattern_histogram(grey, radius) for radius in self.radii]
        return {"histogram": np.concatenate(histograms) / len(histograms)}

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The histogram's square root, so that Euclidean distance is Hellinger's.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (D,) array
        """
        return np.sqrt(self.describe(image, rng)["histogram"])

    def score_description(
        self, description: dict[str, np.ndarray], model: dict[str, np.ndarray]
    ) -> np.ndarray:
        return -hellinger(description["histogram"], model["histogram"])
