"""`signature-deep`: the signature joined with pretrained features, whitened in the same way."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from texture_lib.methods.signature import metric
from texture_lib.methods.signature.flatten import filled, trimmed, without_mosaic
from texture_lib.methods.signature.method import HELD_OUT, Measured, Signature
from texture_lib.methods.signature.network import COMMIT, DEPTHS, MODEL, tokens
from texture_lib.photographs.pixels import central_crop

#: The network takes two looks: upright and close, then turned and from further off. These are the pixels
#: to a token in each. They do not depend on the image's size, so neither does the magnification.
CLOSE, FAR = 11, 16
#: Tokens each way in one pass through the network: for an image, and for a retake of it.
TOKENS, RETAKE_TOKENS = 18, 12
#: The exposure of each retake that the network sees: first those held out, then those learned from.
EXPOSURES = (0.8, 1.0, 1.25, 0.6, 1.0, 1.3)
#: The share by which each variance is raised. It is large, as there are few retakes for many features.
RIDGE = 2.0
#: The signature's share of the score, and each depth's.
SHARES = (0.2, 0.2, 0.2, 0.4)


@dataclass(frozen=True)
class DeepSignature(Signature):
    """The signature joined with a pretrained network: slower, and more often right.

    It needs the extra ``deep``.

    Parameters
    ----------
    retakes, zoom_cost
        As for :class:`Signature`.
    weights : str or path
        A DINOv2 model's name on Hugging Face, or a folder with its files.
    weights_revision : str
        The commit of that model, which a library records. A folder has none, and another model that is
        given none is taken at its newest.
    """

    weights: str = MODEL
    weights_revision: str = COMMIT

    assess_measured = Signature.assess_measured  # a shortcut is never inherited

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "weights", os.fspath(self.weights))

    def measure(self, image: np.ndarray) -> Measured:
        plain = super().measure(image)
        quarters, turned = self._seen(image, _windows(image, TOKENS * FAR))
        return plain | {"deep": (quarters.mean(axis=1) + turned) / 2}

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The signature's features, and then the network's.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (D,) array
        """
        return np.concatenate([super().features(image, rng), self.measure(image)["deep"].ravel()])

    def _by_view(self, cosines: np.ndarray, query: Measured, model: Any) -> np.ndarray:
        """The network helps to rank. It finds look-alikes too alike, so it has no part in the confidence."""
        scores = SHARES[0] * super()._by_view(cosines, query, model)
        for share, mean_token, space in zip(SHARES[1:], query["deep"], model["spaces"][1:], strict=True):
            scores += share * metric.cosines_and_distances(mean_token[None, None], space)[0].mean(
                axis=(0, 1, 2)
            )
        return scores

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> Any:
        description, retaken = self._describe(image, rng)
        wide = _windows(image, TOKENS * FAR)
        quarters, turned = self._seen(image, wide)
        upright = quarters.mean(axis=1)
        taken, brightness = (upright + turned) / 2, float(np.mean(wide))
        looks = [
            self._tokens([central_crop(copy, RETAKE_TOKENS * pitch) * (exposure * brightness)], pitch)
            for copy, exposure, pitch in zip(retaken, EXPOSURES, cycle((CLOSE, FAR)), strict=False)
        ]
        changed = np.hstack(looks).mean(axis=2) - taken[:, None]
        changes = np.hstack([changed, (turned - upright)[:, None], quarters - upright[:, None]])
        return description | {
            "deep": taken,
            "deep changes": changes.astype(np.float16),
        }

    def _seen(self, image: np.ndarray, wide: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The upright image's quarters, (depths, 4, width), and the turned image, (depths, width)."""
        upright = self._tokens(_windows(image, TOKENS * CLOSE), CLOSE)
        turned = self._tokens([np.rot90(each) for each in wide], FAR)
        return upright.mean(axis=1), turned.mean(axis=(1, 2))

    def _tokens(self, greys: Sequence[np.ndarray], pitch: int) -> np.ndarray:
        return tokens(self.weights, self.weights_revision, greys, pitch)

    def _spaces(self, descriptions: Sequence[Any], papers: np.ndarray) -> list[metric.Space]:
        spaces = super()._spaces(descriptions, papers)
        for depth in range(len(DEPTHS)):
            taken = np.stack([each["deep"][depth, None] for each in descriptions])
            changes = np.stack([each["deep changes"][depth, :, None] for each in descriptions])
            held_out, retaken, turned, areas = np.split(changes, [HELD_OUT, -5, -4], axis=1)
            # A query is the mean of two looks, so it differs by half as much as they do.
            careful = metric.scatter(areas, 1) + metric.scatter(turned, 1) / 4
            careful += metric.between_images(taken, papers)
            whitenings = [metric.whitening(c, RIDGE) for c in (careful + metric.scatter(retaken, 1), careful)]
            spaces.append(metric.space(taken, 1, whitenings, areas, held_out))
        return spaces


def _windows(image: np.ndarray, side: int) -> list[np.ndarray]:
    """The middle of an image in grey; of a large one, up to four squares from around its middle."""
    middle = filled(without_mosaic(trimmed(image, 3 * side)))
    starts = [[0, n - side] if n > 1.5 * side else [max(0, n - side) // 2] for n in middle.shape]
    return [middle[top : top + side, left : left + side] for top in starts[0] for left in starts[1]]
