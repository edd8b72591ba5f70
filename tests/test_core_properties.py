"""What must hold of chapter 3 for any input."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from texture_lib import core
from texture_lib.core import bounds, fast, patches, voting
from texture_lib.core.fast import eigentextures
from texture_lib.core.fast.similarities import Similarities
from texture_lib.core.fast.subspaces import Residuals, Subspaces

seeds = st.integers(0, 2**32 - 1)
METRICS = [core.yang, *(partial(core.minkowski, r=r) for r in (1, 2, 3, np.inf))]


def random_bases(seed, count, length=9, rank=4):
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((count, length, rank)))[0]


@pytest.mark.parametrize("distance", METRICS)
@given(seeds)
def test_metric_axioms(distance, seed):
    a, b, c = random_bases(seed, 3)
    assert distance(a, a * [1, -1, -1, 1]) == 0
    assert distance(a, b) == approx(distance(b, a))
    assert 0 < distance(a, c) <= distance(a, b) + distance(b, c)


@pytest.mark.parametrize("name", ["eros", "pca", "cosine"])
@given(seeds, st.integers(1, 4))
def test_similarities(name, seed, rank):
    similarity, bases, w = getattr(core, name), random_bases(seed, 5), np.array([0.4, 0.3, 0.2, 0.1])
    assert similarity(bases[0], -bases, w) == approx([similarity(bases[0], b, w) for b in bases])
    bases[0, :, rank:] = 0
    scores = similarity(bases[0], bases, w)
    assert scores[0] == approx(1)
    assert np.all((scores >= 0) & (scores <= 1 + 1e-12))


@given(seeds, st.sampled_from([2, 12, 300]), st.sampled_from(["f4", "f8"]))
def test_each_set_in_a_stack_keeps_its_own_basis_and_rank(seed, count, dtype):
    rng = np.random.default_rng(seed)
    stack = np.array([rng.random((count, k)) @ rng.random((k, 9)) * 10.0**-k for k in (7, 0, 1)], dtype)
    for rows, basis, values in zip(stack, *eigentextures.eigentextures(stack, 5), strict=True):
        alone = fast.eigentexture(rows, 5)
        assert np.array_equal(values, alone.values) and np.array_equal(basis, alone.basis)


@pytest.mark.parametrize("way", [core, fast])
@given(seeds, st.integers(1, 400), st.integers(1, 90), st.integers(0, 6), st.sampled_from(["f4", "f8"]))
def test_eigentexture_of_any_shape_and_rank(way, seed, count, length, rank, dtype):
    rng = np.random.default_rng(seed)
    rows = (rng.integers(-9, 9, (count, rank)) @ rng.integers(-9, 9, (rank, length))).astype(dtype)
    basis, values = way.eigentexture(rows, 8)
    exact = np.linalg.svd(rows.astype(float), compute_uv=False)[:8]
    assert np.count_nonzero(values) == np.linalg.matrix_rank(rows.astype(float))
    assert values[: len(exact)] == approx(exact, rel=1e-3, abs=1e-5 * exact[0])
    np.testing.assert_allclose(rows @ basis @ basis.T, rows, atol=1e-5 * exact[0])


@given(seeds, st.integers(1, 40), st.integers(0, 14), st.sampled_from([0, 1000]))
def test_long_float32_patches_keep_their_rank_under_any_brightness(seed, count, rank, brightness):
    rng = np.random.default_rng(seed)
    rows = brightness + rng.integers(-9, 9, (count, rank)) @ rng.integers(-9, 9, (rank, 1200))
    values, exact = fast.eigentexture(rows.astype("f4"), 8).values, core.eigentexture(rows, 8).values
    assert values == approx(exact, rel=1e-4)


@given(seeds, st.integers(1, 6), st.sampled_from([(), (3,)]))
def test_patches_are_windows_of_the_image(seed, size, channels):
    image = np.random.default_rng(seed).random((6, 9, *channels))
    corners = patches.draw_corners(image, 7, size, seed)
    expected = [image[y : y + size, x : x + size].ravel() for y, x in corners]
    np.testing.assert_array_equal(core.sample_patches(image, 7, size, seed), expected)
    np.testing.assert_array_equal(patches.draw_corners(image, 3, size, seed), corners[:3])


def test_reordering_keeps_channels_apart():
    small = np.arange(12.0).reshape(2, 2, 3)
    assert patches.reorder(small.reshape(1, -1), 2, slice(None))[0] == approx(small.swapaxes(0, 1).ravel())


def test_ties_are_shared_and_round_off_is_a_tie():
    scores = np.tile([1, 0.5, 1 + 1e-13, 1 - 1e-13], (3000, 1))
    tally = np.bincount(voting.pick(voting.highest(scores), np.random.default_rng(0).random(3000)))
    assert tally == approx([1000, 0, 1000, 1000], abs=100)


@given(seeds, st.none() | st.integers(1, 9))
def test_an_optimized_vote_is_consistent(seed, drop):
    scores = np.random.default_rng(seed).random((60, 8))
    record = core.optimized_vote(
        lambda votes, classes: classes[scores[votes][:, classes].argmax(axis=1)],
        np.ones(8, bool),
        voting.round_sizes(15, 0.7, 6),
        drop,
    )
    assert record.won.sum() == len(record.winners) == record.entered.max()
    assert np.all(record.standing[1:] <= record.standing[:-1])
    assert not record.tallies[~record.standing[:-1]].any()
    assert record.standing[-1, record.survival_scores.argmax()]


@given(st.floats(0.51, 0.99), st.integers(1, 500))
def test_chernoff_is_a_lower_bound(p, votes):
    assert bounds.chernoff_confidence(p, votes) <= bounds.majority_chance(p, votes)


@pytest.mark.parametrize("count", [5, 300])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_nan_patches_are_refused(count):
    rows = np.ones((count, 9), np.float32)
    rows[2, 2] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        fast.eigentexture(rows)
    with pytest.raises(ValueError, match="NaN"):
        fast.nearest_subspace(rows, random_bases(0, 2))


@pytest.mark.parametrize("names", [["eros"], ["pca"], ["cosine"], ["pca", "cosine"]])
@given(seeds, st.integers(1, 40), st.integers(1, 70))
def test_fast_similarities_are_the_plain_ones(names, seed, votes, classes):
    queries, bases = np.split(random_bases(seed, votes + classes), [votes])
    queries[0, :, 2:] = 0
    weights = np.random.default_rng(seed).dirichlet(np.ones(4), 2)
    first = queries[..., 0] @ bases[..., 0].T
    products = Similarities(queries.mT, bases.mT, names, weights, np.zeros(2), first, queries.any(axis=1))
    expected = [[getattr(core, name)(q, bases, w) for q in queries] for name in names for w in weights]
    np.testing.assert_allclose(products.scores(np.arange(votes), np.arange(classes))[0], expected)


@given(seeds, st.integers(1, 30), st.integers(1, 9), st.sampled_from(["f4", "f8"]))
def test_fast_residuals_are_the_plain_ones_and_tie_alike(seed, votes, classes, dtype):
    bases = random_bases(seed, classes).astype(dtype)
    bases = np.vstack([bases, -bases[:2, :, ::-1]])
    rows = np.random.default_rng(seed).random((votes, 9), dtype)
    rows[0] = 0
    found = Residuals.of(rows, Subspaces.of(list(bases.mT))).distances()
    np.testing.assert_allclose(found, core.residuals(rows, bases), atol=1e-4)
    assert np.array_equal(fast.nearest_subspace(rows, bases, seed), core.nearest_subspace(rows, bases, seed))
