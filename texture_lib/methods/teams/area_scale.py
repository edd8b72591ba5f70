"""Worcester Polytechnic Institute's pseudo-area-scale analysis (§2.2.2)."""

from dataclasses import dataclass

import numpy as np

from texture_lib.methods.base import Symmetric
from texture_lib.methods.teams.common import GreyCrop, chi_squared, grey_crop, require_positive, standardise


def relative_area(heights: np.ndarray, scale: int) -> float:
    """A_s: the area of a surface of triangles with legs of ``scale`` pixels, over the area that they cover.

    A triangle with slopes a and b along its legs has √(1 + a² + b²) times the area of its footprint.

    >>> relative_area(np.array([[0.0, 2.0], [2.0, 4.0]]), 1)  # z = 2x + 2y
    3.0
    """
    corners = heights[::scale, ::scale] / scale
    across, down = np.diff(corners, axis=1) ** 2, np.diff(corners, axis=0) ** 2
    upper_left = np.sqrt(1 + across[:-1] + down[:, :-1])
    lower_right = np.sqrt(1 + across[1:] + down[:, 1:])
    return float(upper_left.mean() + lower_right.mean()) / 2


@dataclass(frozen=True)
class AreaScale(GreyCrop, Symmetric):
    """How the area of an image, read as a landscape, shrinks as it is measured with larger triangles.

    The thesis gives eight scales from 1 to 34; those between are our choice (reading 27). The score is
    minus the χ² distance (eq. 2.4) between two images' relative areas.

    Parameters
    ----------
    crop : int
        The side of the central square that is used, in pixels.
    scales : tuple of int
        The lengths of the triangles' legs, in pixels.
    """

    crop: int = 1024
    scales: tuple[int, ...] = (1, 2, 3, 5, 8, 13, 21, 34)

    def __post_init__(self) -> None:
        require_positive(self, "crop", "scales")

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        heights = standardise(grey_crop(image, self.crop, smallest=min(self.scales) + 1))
        areas = [relative_area(heights, s) if s < min(heights.shape) else 0.0 for s in self.scales]
        return {"areas": np.array(areas)}  # an area is at least 1, so 0 marks a scale that does not fit

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The logarithm of the relative areas; 0 at scales that the image is too small for.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (D,) array
        """
        return np.log(np.maximum(self.describe(image, rng)["areas"], 1))

    def score_description(
        self, description: dict[str, np.ndarray], model: dict[str, np.ndarray]
    ) -> np.ndarray:
        query, references = description["areas"], model["areas"]
        # One set of scales for all references, or a small one would win by having fewer terms to add.
        shared = (query > 0) & (references > 0).all(axis=0)
        return -chi_squared(query[shared], references[:, shared])
