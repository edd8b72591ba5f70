"""The numbers that describe an image at one magnification. Turning the image changes none of them much.

Images come in a stack, which shares out the cost of the many small steps. Every result is shaped
(5, images, …): the whole image, then its four quarters.
"""

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np

from texture_lib.methods.signature.filters import (
    ANGLES,
    BANDS,
    MOST_SAMPLES,
    Responses,
    responses,
    sample_count,
)

#: A contrast that no camera resolves, which keeps logarithms finite on a flat image.
FLOOR = 3e-4
QUANTILES = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
#: Takes four quarters to their mean, and then themselves.
_POOLING = np.vstack([np.full(4, 0.25), np.eye(4)]).astype(np.float32)


def statistics(greys: Sequence[np.ndarray]) -> np.ndarray:
    """All the groups side by side, for images of one size."""
    count, parts = sample_count(greys), []
    for some in itertools.batched(greys, MOST_SAMPLES // count, strict=False):  # to stay in the cache
        stack = np.array(some) if len(some) > 1 else some[0][None]
        parts.append(np.concatenate(list(groups(stack, count).values()), axis=2, dtype=np.float32))
    return np.concatenate(parts, axis=1)


def groups(greys: np.ndarray, count: int | None = None) -> dict[str, np.ndarray]:
    """The statistics of float32 grey images, by what they measure, from ``count`` samples a quarter."""
    found = responses(greys, count or sample_count(greys))
    size = np.square(found.even)
    size += np.square(found.odd)
    size += FLOOR**2
    np.sqrt(size, out=size)
    local = _sum_over_angles(size) / ANGLES
    typical = local.mean(axis=(0, 4), keepdims=True)
    # Logarithms and asinh keep a glint or a speck from outweighing the rest.
    logs = size * (1 / typical)
    logs += 0.3
    np.log(logs, out=logs)
    spots = _asinh(found.spots / (2 * typical[..., 0]))
    parts = {
        "energy": _energy(size, logs, local, typical),
        "covariance": _covariances(logs, spots),
        "phase": _phases(found, size, typical),
        "pattern": _patterns(found.rings, local),
        "tone": _tones(spots, found.spots.sum(axis=2, keepdims=True)),
    }
    return {
        name: np.dstack([each.reshape(5, len(greys), -1) for each in part]) for name, part in parts.items()
    }


def _energy(size: np.ndarray, logs: np.ndarray, local: np.ndarray, typical: np.ndarray) -> list[np.ndarray]:
    """How strong each wavelength is, how much it favours a direction, and how evenly it is spread."""
    energy = np.log(_mean(size))
    soft = _mean(logs)
    one_way = size.max(axis=3) / (local + 0.2 * typical)[..., 0, :]
    return [
        energy.mean(axis=-1),
        _harmonics(energy, 3),
        (soft + np.log(typical[..., 0]) - energy).mean(axis=-1),
        _mean(one_way),
    ]


def _covariances(logs: np.ndarray, spots: np.ndarray) -> list[np.ndarray]:
    """Which responses rise together, averaged over all turns of the image."""
    waves = BANDS * ANGLES
    maps = np.concatenate([logs.reshape(*logs.shape[:2], waves, -1), spots, np.abs(spots)], axis=2)
    means = _mean(maps)
    covariance = _pooled(maps @ maps.mT) / maps.shape[3] - means[..., None] * means[:, :, None]
    spread = np.sqrt(np.abs(np.einsum("...ii->...i", covariance)) + 1e-4)
    correlation = covariance / (spread[..., None] * spread[:, :, None])
    spread = np.log(spread)
    return [
        spread[..., :waves].reshape(5, -1, BANDS, ANGLES).mean(axis=-1),
        spread[..., waves:],
        correlation.reshape(-1, maps.shape[2] ** 2) @ _alike_pairs(maps.shape[2]),
    ]


def _phases(found: Responses, size: np.ndarray, typical: np.ndarray) -> list[np.ndarray]:
    """Whether the texture is made of bright lines, dark lines or edges, and how sharp they are."""
    damped = size + 0.1 * typical
    cos, sin = found.even / damped, np.divide(found.odd, damped, out=damped)
    cos2 = np.square(cos)
    cos2 -= np.square(sin)
    half_sin2 = cos * sin

    def together(finer: np.ndarray, coarser: np.ndarray, apart: int = 1) -> np.ndarray:
        finer, coarser = (each.reshape(*each.shape[:3], -1) for each in (finer, coarser))
        return _pooled(np.vecdot(finer[:, :, :-apart], coarser[:, :, apart:])) / finer.shape[3]

    doubled = [together(cos, cos2, apart) + 2 * together(sin, half_sin2, apart) for apart in range(1, BANDS)]
    return [
        _mean(cos).mean(axis=-1),
        _mean(cos2).mean(axis=-1),
        np.sqrt(np.square(_mean(sin)).mean(axis=-1)),
        together(cos, cos),
        together(sin, sin),
        *doubled,
    ]


def _patterns(rings: np.ndarray, local: np.ndarray) -> list[np.ndarray]:
    """Local binary patterns, and the same comparisons made softly."""
    brighter = (rings > FLOOR / 30).view(np.uint8)
    codes = np.einsum("...dp,d->...p", brighter, 1 << np.arange(8, dtype=np.uint8)).reshape(
        -1, rings.shape[4]
    )
    apart = codes + 256 * np.arange(len(codes))[:, None]
    counts = np.bincount(apart.ravel(), minlength=256 * len(codes)).reshape(4, -1, 256)
    soft = np.abs(rings)
    soft += 0.5 * local
    np.divide(rings, soft, out=soft)
    signed, unsigned = _mean(soft), _mean(np.abs(soft, out=soft))
    return [
        np.sqrt(_pooled(counts @ _pattern_classes()) / codes.shape[1]),
        signed.mean(axis=-1),
        unsigned.mean(axis=-1),
        _harmonics(signed, 3),
        _harmonics(unsigned, 4)[..., 1::2],
    ]


def _tones(spots: np.ndarray, shade: np.ndarray) -> list[np.ndarray]:
    """Histograms of the spots, and of their sum, the flattened image: are the extremes bright or dark?"""
    contrast = np.abs(shade).mean(axis=(0, 3), keepdims=True) + FLOOR
    maps = np.concatenate([spots, _asinh(shade / contrast)], axis=2)
    quantiles = np.sort(maps)[..., (QUANTILES * maps.shape[3]).astype(int)]
    return [_pooled(quantiles), _mean(maps), _mean(np.abs(maps)), np.log(_mean(np.abs(shade)) + FLOOR)]


def _asinh(x: np.ndarray) -> np.ndarray:
    """NumPy's own is seven times slower without AVX-512."""
    return np.copysign(np.log(np.abs(x) + np.sqrt(x * x + 1)), x)


def _mean(values: np.ndarray) -> np.ndarray:
    """Over the samples. A product is several times quicker than ``mean``."""
    count = values.shape[-1]
    return _pooled(values @ np.full(count, 1 / count, np.float32))


def _sum_over_angles(values: np.ndarray) -> np.ndarray:
    return np.ones((1, ANGLES), np.float32) @ values


def _pooled(quarters: np.ndarray) -> np.ndarray:
    return (_POOLING @ quarters.reshape(4, -1)).reshape(5, *quarters.shape[1:])


def _harmonics(by_angle: np.ndarray, count: int) -> np.ndarray:
    """Amplitudes round the circle, which do not depend on where the circle starts."""
    return np.abs(np.fft.rfft(by_angle)[..., 1 : count + 1]) / by_angle.shape[-1]


@cache
def _alike_pairs(count: int) -> np.ndarray:
    """(count², kinds): averages the pairs of maps that a turn or a mirror carries into each other."""
    waves = BANDS * ANGLES
    family = np.concatenate([np.arange(waves) // ANGLES, np.arange(waves, count)])
    i, j = np.triu_indices(count, 1)
    lag = np.where(j < waves, np.minimum((i - j) % ANGLES, (j - i) % ANGLES), 0)
    kinds = np.unique([family[i], family[j], lag], axis=1, return_inverse=True)[1].ravel()
    averages = np.zeros((count, count, kinds.max() + 1), np.float32)
    averages[i, j, kinds] = 1 / np.bincount(kinds)[kinds]
    return averages.reshape(count**2, -1)


@cache
def _pattern_classes() -> np.ndarray:
    """(256, 11): one bright arc of 0 to 8 dots, two arcs, or more."""
    bits = (np.arange(256)[:, None] >> np.arange(8)) & 1
    arcs = (bits != np.roll(bits, 1, axis=1)).sum(axis=1) // 2
    return np.eye(11)[np.where(arcs <= 1, bits.sum(axis=1), np.minimum(7 + arcs, 10))]
