"""Textures and a method simple enough for answers to be known beforehand."""

from dataclasses import dataclass

import numpy as np
import tifffile


def texture(kind, area=0, side=112, zoom=1):
    """Noisy stripes whose period is set by ``kind``; ``area`` picks the phase and the noise."""
    rng = np.random.default_rng([kind, area])
    across = np.arange(side * zoom) / zoom
    stripes = np.sin(2 * np.pi * across / (4 + 4 * kind) + rng.uniform(0, 6))
    return (0.5 + 0.2 * stripes + rng.normal(0, 0.02, (side * zoom, side * zoom))).astype(np.float32)


def write(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    tifffile.imwrite(path, np.rint(image * 65535).astype(np.uint16))
    return path


@dataclass(frozen=True)
class Period:
    """A user's method with the two steps that are required, and no more."""

    padding: int = 1024

    def describe(self, image, rng):
        if min(image.shape[:2]) < 8:
            raise ValueError("smaller than 8 pixels")
        profile = np.atleast_3d(image).mean(axis=(0, 2))
        peak = np.abs(np.fft.rfft(profile - profile.mean(), self.padding))[1:].argmax() + 1
        return np.array([self.padding / peak, image.ndim])

    def score(self, image, model, rng):
        return -np.abs(model - self.describe(image, rng)).sum(axis=1)


@dataclass(frozen=True)
class Calibrated(Period):
    def assess(self, image, model, rng):
        scores = self.score(image, model, rng)
        return scores, np.exp(scores)
