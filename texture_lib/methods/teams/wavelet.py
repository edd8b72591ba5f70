"""Lyon's anisotropic multi-scale analysis (§2.2.1)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from texture_lib.methods.base import Symmetric
from texture_lib.methods.teams.common import GreyCrop, grey_crop, require_positive, standardise

ROUND_OFF = 1e-6  # of a unit-variance image's coefficients: all that a flat frame or a pure grating has


def details(signal: np.ndarray, wavelet: str, levels: int, axis: int) -> Iterator[np.ndarray]:
    """Wavelet coefficients along one axis at scales 2, 4, 8…, for as many of ``levels`` as fit.

    Coefficients whose filter overhangs the border are dropped, as eq 2.2 asks.
    """
    import pywt

    taps = pywt.Wavelet(wavelet).dec_len
    for _ in range(levels):
        if signal.shape[axis] < taps:
            return
        inside = (slice(None),) * axis + (slice(taps // 2 - 1, signal.shape[axis] // 2),)
        smooth, detail = pywt.dwt(signal, wavelet, mode="zero", axis=axis)
        signal = smooth[inside]
        yield detail[inside]


def structure_function(grey: np.ndarray, wavelet: str = "db3", levels: int = 7, q: float = 2) -> np.ndarray:
    """Eqs 2.1 and 2.2: the mean of |T|^q for each vertical scale (rows) and horizontal scale (columns)."""
    return np.array(
        [
            [np.mean(np.abs(both) ** q) for both in details(vertical, wavelet, levels, axis=1)]
            for vertical in details(grey, wavelet, levels, axis=0)
        ]
    )


def cepstral_distance(a: np.ndarray, b: np.ndarray, p: float = 1) -> np.ndarray:
    """Eq 2.3 between positive structure functions, whose scales lie along the last axis.

    >>> round(float(cepstral_distance(np.array([1, 1]), np.array([1, 3]))), 4)  # ln 3
    1.0986
    """
    log_a, log_b = (np.log(each / each.sum(axis=-1, keepdims=True)) for each in (a, b))
    return np.linalg.norm(log_a - log_b, ord=p, axis=-1)


@dataclass(frozen=True)
class HyperbolicWavelet(GreyCrop, Symmetric):
    """How an image's energy is shared among pairs of horizontal and vertical scales.

    The thesis gives none of these values: all are our choice (reading 28). The score is minus the
    distance of eq. 2.3: the p-norm of the difference between the logarithms of two images' shares.

    Parameters
    ----------
    crop : int
        The side of the central square that is used, in pixels.
    wavelet : str
        The name of a discrete wavelet in PyWavelets.
    levels : int
        The number of scales along each axis: 2, 4, 8… pixels.
    q : float
        The power of the coefficients that is averaged; 2 gives the energy.
    p : float
        The order of the norm.
    """

    crop: int = 1024
    wavelet: str = "db3"
    levels: int = 7
    q: float = 2
    p: float = 1

    def __post_init__(self) -> None:
        require_positive(self, "crop", "levels")
        require_positive(self, "q", "p", whole=False)

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        import pywt

        # Two levels must fit: a single one, normalised, is the same for every image.
        smallest = 3 * pywt.Wavelet(self.wavelet).dec_len - 2
        grey = standardise(grey_crop(image, self.crop, smallest))
        structure = structure_function(grey, self.wavelet, self.levels, self.q) + ROUND_OFF**self.q
        padding = [(0, self.levels - fitted) for fitted in structure.shape]
        return {"structure": np.pad(structure, padding), "levels": np.array(structure.shape)}

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The logarithm of the structure function; 0 at scales that the image is too small for.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (D,) array
        """
        structure = self.describe(image, rng)["structure"].ravel()
        return np.log(np.where(structure > 0, structure, 1))

    def score_description(
        self, description: dict[str, np.ndarray], model: dict[str, np.ndarray]
    ) -> np.ndarray:
        # One set of scales for all references, or a small one would win by having fewer terms to add.
        rows, columns = np.minimum(description["levels"], model["levels"].min(axis=0))
        references = model["structure"][:, :rows, :columns].reshape(-1, rows * columns)
        return -cepstral_distance(description["structure"][:rows, :columns].ravel(), references, self.p)
