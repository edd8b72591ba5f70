"""The numbers that describe one level of an image's pyramid."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

PATCH = 11
ANGLES = 6
WAVELENGTHS = (2.8, 4.4, 7.0)
FLOOR = np.float32(1e-3)


@cache
def filter_bank() -> np.ndarray:
    y, x = np.mgrid[:PATCH, :PATCH].reshape(2, -1) - PATCH // 2
    r2 = x * x + y * y
    disc = np.clip(6.2 - np.sqrt(r2), 0, 1)

    def bell(sigma: float) -> np.ndarray:
        weights = np.exp(-r2 / (2 * sigma**2)) * disc
        return weights / weights.sum()

    waves = []
    for length in WAVELENGTHS:
        window = bell(0.4 * length)
        for angle in np.arange(ANGLES) * np.pi / ANGLES:
            wave = np.exp(2j * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / length)
            waves.append(window * (wave - window @ wave))
    spots = [bell(a) - bell(b) for a, b in ((0.3, 1), (0.8, 1.6), (1.5, 4))]
    ring = []
    for radius in (1.5, 3.5):
        for angle in np.arange(8) * np.pi / 4:
            dot = np.exp(-((x - radius * np.cos(angle)) ** 2 + (y - radius * np.sin(angle)) ** 2) / 0.5)
            ring.append(dot / dot.sum() - bell(0.5))
    return np.vstack([np.real(waves), np.imag(waves), spots, ring, bell(4)]).astype(np.float32)


@cache
def _pattern_classes() -> np.ndarray:
    bits = (np.arange(256)[:, None] >> np.arange(8)) & 1
    changes = (bits != np.roll(bits, 1, axis=1)).sum(1)
    return np.eye(11, dtype=np.float32)[np.where(changes <= 2, bits.sum(1), np.where(changes == 4, 9, 10))]


def _patches(level: np.ndarray, most: int = 36) -> np.ndarray:
    """(4, PATCH², rows, columns): a grid of patches in each quarter."""
    every = sliding_window_view(level, (PATCH, PATCH))
    step = 2 if min(every.shape[:2]) >= 16 else 1
    spans = []
    for size in every.shape[:2]:
        count = min(most, size // (4 * step) * 2)
        starts = [int(size * place - count * step / 2) for place in (0.25, 0.75)]
        spans.append([slice(start, start + count * step, step) for start in starts])
    return np.array([every[a, b].transpose(2, 3, 0, 1) for a in spans[0] for b in spans[1]])


def _circular(matrix: np.ndarray) -> np.ndarray:
    """Covariances between bands, averaged over turns."""
    blocks = matrix[:, :18, :18].reshape(-1, 3, 6, 3, 6)
    turn = np.arange(6)
    out = []
    for a in range(3):
        for b in range(a, 3):
            for lag in range(4):
                block = blocks[:, a, :, b]
                out.append((block[:, turn, (turn + lag) % 6] + block[:, turn, (turn - lag) % 6]).mean(1) / 2)
    return np.stack(out, 1)


def level_groups(level: np.ndarray) -> dict[str, np.ndarray]:
    patches = _patches(level)
    tiles, _, _, rows, columns = patches.shape
    n = rows * columns
    r = filter_bank() @ patches.reshape(tiles, PATCH**2, n)
    light = r[:, -1:]
    r = r[:, :-1] / (light + 0.25 * light.mean() + np.float32(1e-6))
    even, odd, spots, ring = r[:, :18], r[:, 18:36], r[:, 36:39], r[:, 39:]
    power = even * even + odd * odd + FLOOR**2 / 4
    size = np.sqrt(power)
    local = size.reshape(tiles, 3, 6, n).mean(2)
    typical = local.mean((0, 2), keepdims=True)
    logs = np.log(size.reshape(tiles, 3, 6, n) + 0.3 * typical[..., None]).reshape(tiles, 18, n)
    signed = np.arcsinh(spots / (2 * typical))
    shade = np.log(light / (light.mean() + np.float32(1e-6)) + 0.25)
    maps = np.concatenate([logs, signed, np.abs(signed)], 1)

    def pooled(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values.mean(0, keepdims=True), values])

    def mean(values: np.ndarray) -> np.ndarray:
        return pooled(values.mean(-1))

    def covariance(values: np.ndarray) -> np.ndarray:
        values = values - values.mean(-1, keepdims=True)
        return pooled(values @ values.transpose(0, 2, 1)) / values.shape[-1]

    g = {}
    energy = np.log(mean(size)).reshape(-1, 3, 6)
    g["energy"] = energy.mean(2)
    harmonics = np.fft.rfft(energy)[..., 1:] / 6
    g["aniso"] = np.abs(harmonics).reshape(-1, 9)
    g["direction"] = (energy - energy.mean(2, keepdims=True)).reshape(-1, 18)
    g["sparse"] = np.hstack(
        [
            (np.log(mean(power)).reshape(-1, 3, 6) / 2 - energy).mean(2),
            (mean(logs).reshape(-1, 3, 6) - energy).mean(2),
        ]
    )
    c = covariance(maps)
    spread = np.sqrt(np.einsum("tii->ti", c) + 1e-4)
    c = c / spread[:, :, None] / spread[:, None]
    g["spread"] = np.hstack([np.log(spread[:, :18]).reshape(-1, 3, 6).mean(2), np.log(spread[:, 18:])])
    g["cov"] = _circular(c)[:, [i for i in range(24) if i not in (0, 12, 20)]]
    cross = c[:, 18:, :18].reshape(-1, 6, 3, 6).mean(3)
    g["signcov"] = cross[:, :3].reshape(-1, 9)
    g["abscov"] = cross[:, 3:].reshape(-1, 9)
    upper = np.triu_indices(6, 1)
    g["spotcov"] = c[:, 18:, 18:][:, upper[0], upper[1]]
    g["spot"] = np.hstack([mean(signed), mean(signed * signed * signed), mean(np.abs(signed))])
    cos, sin = even / size, odd / size

    def turned(values: np.ndarray) -> np.ndarray:
        return mean(values).reshape(5, -1, 6).mean(2)

    cos2, sin2 = 2 * cos * cos - 1, 2 * cos * sin
    g["phase"] = np.hstack(
        [turned(cos), turned(cos2), turned(cos[:, :12] * cos[:, 6:]), turned(sin[:, :12] * sin[:, 6:])]
        + [turned(cos[:, :12] * cos2[:, 6:] + sin[:, :12] * sin2[:, 6:])]
        + [turned(cos[:, :6] * cos2[:, 12:] + sin[:, :6] * sin2[:, 12:])]
    )
    lean = mean(sin).reshape(-1, 3, 6)
    g["lean"] = np.sqrt((lean**2).mean(2))
    bits = (ring > 1e-5).view(np.uint8).reshape(tiles, 2, 8, n)
    codes = (bits * (1 << np.arange(8, dtype=np.uint8))[:, None]).sum(2, dtype=np.uint8)
    counts = np.bincount(
        (codes + 256 * np.arange(tiles * 2).reshape(tiles, 2, 1)).ravel(), minlength=512 * tiles
    )
    g["lbp"] = np.sqrt(pooled((counts.reshape(-1, 256) @ _pattern_classes()).reshape(tiles, -1)) / n)
    log_local = np.log(local + 0.3 * typical)
    centred = log_local - log_local.mean(-1, keepdims=True)
    g["skew"] = mean(centred * centred * centred) / (mean(centred * centred) + 1e-4) ** 1.5
    c = covariance(np.concatenate([shade, log_local], 1))
    s = np.sqrt(np.einsum("tii->ti", c) + 1e-4)
    g["shade"] = c[:, 0, 1:] / s[:, :1] / s[:, 1:]
    grid = logs.reshape(tiles, 18, rows, columns)
    grid = grid[:, :, ::2] + grid[:, :, 1::2]
    grid = (grid[..., ::2] + grid[..., 1::2]) / 4
    down, across = grid[:, :, 1:] - grid[:, :, :-1], grid[..., 1:] - grid[..., :-1]
    if min(rows, columns) > 2:
        rough = mean((down * down).reshape(tiles, 18, -1)) + mean((across * across).reshape(tiles, 18, -1))
        rough = np.log(rough + 1e-4) / 2 - np.log(spread[:, :18])
    else:
        rough = np.zeros((5, 18))
    g["scatter"] = rough.reshape(-1, 3, 6).mean(2)
    coherent = size.reshape(tiles, 3, 6, n) / local[:, :, None]
    g["coherent"] = np.hstack([mean(coherent.max(2)), mean(coherent.min(2))])
    return g
