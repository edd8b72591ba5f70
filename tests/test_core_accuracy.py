"""The fast steps against the plain float64 equations, where float32 is at its worst."""

import dataclasses

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage import data

import texture_lib as tl
from texture_lib import core
from texture_lib.core.fast.eigentextures import eigentextures
from texture_lib.methods.base import stream


def bright_paper(seed, grain, tint=(1, 1, 1)):
    """Mean 0.8 and contrast 0.2 %."""
    texture = gaussian_filter(np.random.default_rng(seed).standard_normal((160, 160, 3)), (grain, grain, 0))
    return (0.8 * (1 + 0.002 * texture / texture.std()) * tint).astype(np.float32)


def photograph(seed):
    picture = (data.brick, data.grass, data.gravel)[seed % 3]()
    return picture[40 * seed : 40 * seed + 160, :160].astype(np.float32) / 255


KINDS = {
    "photograph": photograph,
    "white noise": lambda seed: np.random.default_rng(seed).random((160, 160), np.float32),
    "bright and grainy": lambda seed: bright_paper(seed, 0),
    "bright and smooth": lambda seed: bright_paper(seed, 4),
    "bright and tinted": lambda seed: bright_paper(seed, 2, (1, 1 - 0.05 * (seed % 2), 0.9)),
}


@pytest.fixture(scope="module", params=KINDS)
def images(request):
    return [KINDS[request.param](seed) for seed in range(8)]


@pytest.fixture(scope="module")
def dictionary(images):
    return tl.Library.build(images, dataclasses.replace(tl.METHODS["vote"], patches=500)).model


@pytest.mark.parametrize("count", [100, 900])
def test_eigentexture_agrees_with_the_svd(images, count):
    patches = tl.sample_patches(images[0], count)
    basis, values = tl.eigentexture(patches)
    exact, sigma = core.eigentexture(patches, 31)

    gaps = -np.diff(sigma, prepend=np.inf)
    distinct = np.minimum(gaps[:-1], gaps[1:]) >= 0.02 * sigma[:30]
    assert basis.dtype == np.float32
    assert np.abs(np.sum(basis * exact[:, :30], axis=0))[distinct].min() >= 0.999
    assert np.sum((patches.astype(float) @ basis[:, 1:]) ** 2) >= 0.999 * np.sum(sigma[1:30] ** 2)
    np.testing.assert_allclose(values, sigma[:30], rtol=0.005)
    np.testing.assert_allclose(basis.T @ basis, np.eye(30), atol=1e-5)


def test_smooth_and_rough_patches_in_one_stack_are_each_exact():
    """Squared in float32, the smooth image's last vectors would be noise."""
    noise = np.random.default_rng(0).standard_normal((160, 160, 1))
    images = [0.5 + 0.1 * gaussian_filter(noise, (blur, blur, 0)) * np.ones(3) for blur in (0, 7, 1)]
    stack = np.array([tl.sample_patches(each, 100) for each in images], np.float32)
    for patches, basis in zip(stack, eigentextures(stack, 30).basis, strict=True):
        assert np.array_equal(basis, tl.eigentexture(patches).basis)
        np.testing.assert_allclose(np.abs(basis), np.abs(core.eigentexture(patches).basis), atol=3e-5)


def test_nearest_subspace_picks_the_float64_winner(images, dictionary):
    patches = tl.sample_patches(images[1], 2000, seed=5)
    expected = core.nearest_subspace(patches, dictionary.bases)
    assert np.mean(tl.nearest_subspace(patches, dictionary.bases) == expected) >= 0.999


@pytest.mark.parametrize("name", ["eros", "pca", "cosine"])
def test_combined_votes_pick_the_float64_winner(images, dictionary, name):
    method = dataclasses.replace(tl.METHODS[f"vote-{name}"], votes=25)
    bases, w = dictionary.bases.astype(float), dictionary.weights()
    expected = [
        getattr(core, name)(core.eigentexture(method.cut(images[1], corners)).basis, bases, w).argmax()
        for corners in method.vote_corners(images[1], 25, stream(0, "query"))
    ]
    assert method.record(images[1], dictionary, stream(0, "query")).winners.tolist() == expected
