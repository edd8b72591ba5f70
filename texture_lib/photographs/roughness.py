"""One number for how rough a surface looks."""

from typing import Any

import numpy as np

from texture_lib.photographs.clean_area import blur_within
from texture_lib.photographs.comparable import Sampling, comparable
from texture_lib.photographs.decoding import Decoded
from texture_lib.photographs.photograph import Photograph

#: Where the scale is known, the image is first brought to this one.
SAMPLING = Sampling(um_per_pixel=10.0, colour=False)
#: In those pixels: the side of the central square that is measured, and the σ of the two blurs.
SIDE, FINE, COARSE = 512, 1.0, 4.0


def roughness(image: Any, um_per_pixel: float | None = None) -> float:
    r"""Band-passed contrast relative to brightness, on the clean area of the image's middle.

    .. math:: R = \sqrt{\operatorname{mean}\left(\frac{G_1 * I - G_2 * I}{G_2 * I}\right)^2}

    :math:`G_1` and :math:`G_2` are Gaussian blurs of σ = 10 and 40 µm, and the mean is over the central
    5 mm. Without a scale they are 1 and 4 pixels, over 512. Exposure cancels. The lamp does not: a lower one
    makes every paper look rougher, so compare values only under one lamp.

    Parameters
    ----------
    image : path, array or Photograph
    um_per_pixel : float, optional
        The scale, in place of any that the file or its metadata gives.

    Returns
    -------
    float
        0 for a flat image.

    Examples
    --------
    >>> stripes = np.tile(0.5 + 0.05 * np.sin(np.arange(200) / 2), (200, 1))
    >>> round(roughness(stripes), 2), round(roughness(stripes / 3), 2)
    (0.05, 0.05)
    """
    return roughness_of(Photograph.of(image, um_per_pixel))


def roughness_of(photograph: Photograph, decoded: Decoded | None = None) -> float:
    """:func:`roughness` of a photograph that may have been read already."""
    seen = comparable(photograph, SAMPLING, SIDE, clean=True, decoded=decoded)
    clean = ~np.isnan(seen.masked)
    fine, coarse = (blur_within(clean, sigma)(seen.pixels)[clean] for sigma in (FINE, COARSE))
    return float(np.sqrt(np.mean(np.square((fine - coarse) / np.where(coarse > 0, coarse, 1)))))
