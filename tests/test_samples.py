"""The 120 simulated samples: their cache, and whether they are a fair test."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import imageio.v3 as iio
import numpy as np
import pytest
import scipy

from texture_lib.cache import cache_folder
from texture_lib.datasets import samples
from texture_lib.datasets.samples import clear_samples, sample_file, simulated_samples
from texture_lib.datasets.simulator.stand_ins import sample_paper, sample_photograph

TINY = (24, 32)
GROUPS = np.arange(90) // 10


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTURE_CACHE", str(tmp_path / "papír"))
    return cache_folder()


@pytest.fixture(scope="module")
def grouped():
    return np.array([sample_photograph(number, samples.QUICK_SHAPE) for number in range(1, 91)])


def nearest_neighbour_accuracy(features):
    distances = scipy.spatial.distance.cdist(features, features, "seuclidean")
    np.fill_diagonal(distances, np.inf)
    return np.mean(GROUPS[distances.argmin(axis=1)] == GROUPS)


def test_the_collection_says_it_is_simulated_and_generates_nothing_yet(cache):
    collection = simulated_samples()
    assert len(collection) == 120 and collection.names[53] == "simulated-054"
    assert collection.labels[53] == "Epson Luster 2001" and collection.labels[90:] == [None] * 30
    assert set(collection.metadata["simulated"]) == {"yes"}
    assert set(collection.metadata["um_per_pixel"]) == {"6.51"}
    assert not list(cache.iterdir())


def test_a_sample_is_generated_once_and_kept_as_16_bit_rgb(cache, monkeypatch):
    first = simulated_samples(TINY)[53]
    np.testing.assert_allclose(first, sample_photograph(54, TINY), atol=1e-6)
    monkeypatch.setattr(samples, "sample_photograph", None)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(simulated_samples(TINY)))[53], first)
    stored = iio.imread(sample_file(54, TINY), plugin="tifffile")
    assert stored.dtype == np.uint16 and stored.shape == (*TINY, 3)


def test_workers_that_ask_at_once_get_the_same_whole_image(cache):
    with ThreadPoolExecutor(8) as pool:
        images = list(pool.map(simulated_samples(TINY).__getitem__, [7] * 16))
    assert all(np.array_equal(image, images[0]) for image in images)
    assert [path.name for path in sample_file(8, TINY).parent.iterdir()] == ["simulated-008.tif"]


def test_another_shape_or_simulator_has_its_own_files_and_clearing_takes_only_samples(cache, monkeypatch):
    paths = {sample_file(1, TINY), sample_file(1, TINY[::-1])}
    monkeypatch.setattr(samples, "simulator_version", lambda: "edited")
    assert len(paths | {sample_file(1, TINY)}) == 3
    (cache / "notes.txt").write_text("mine", encoding="utf-8")
    clear_samples()
    assert [path.name for path in cache.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("number", [0, 121])
def test_there_are_only_120(cache, number):
    with pytest.raises(ValueError, match="1 to 120"):
        sample_file(number, TINY)


@pytest.mark.parametrize("columns", [[0], [1, 2], [0, 1, 2]], ids=["brightness", "tint", "both"])
def test_brightness_and_tint_do_not_give_the_groups_away(grouped, columns):
    red, green, blue = grouped.mean(axis=(1, 2), dtype=float).T
    features = np.column_stack([green, red / green, blue / green])[:, columns]
    chance = 9 / 89
    assert nearest_neighbour_accuracy(features) <= scipy.stats.binom.ppf(0.99, 90, chance) / 90


def test_texture_tells_most_groups_apart_but_not_all(grouped):
    green = grouped[..., 1] / grouped[..., 1].mean(axis=(1, 2), keepdims=True)
    steps = [(green - np.roll(green, lag, axis)).std(axis=(1, 2)) for lag in (1, 3, 9) for axis in (1, 2)]
    assert 0.5 < nearest_neighbour_accuracy(np.log(steps).T) < 1


def test_variation_grows_from_sheet_to_package_to_specification(grouped):
    contrast = np.log(grouped[..., 1].std(axis=(1, 2)) / grouped[..., 1].mean(axis=(1, 2)))
    sheet, package, specification = contrast.reshape(3, 3, 10).std(axis=2).mean(axis=1)
    assert sheet < package < specification


@pytest.mark.parametrize(("diverse", "group"), [(91, 7), (95, 5), (101, 1), (116, 6), (120, 2)])
def test_a_diverse_sample_of_a_groups_product_is_made_like_it(diverse, group):
    def recipe(number):
        paper = sample_paper(number)
        return np.array([value for part in (paper.surface, paper.finish) for value in vars(part).values()])

    recipes = np.array([recipe(number) for number in range(1, 91)])
    apart = (np.abs(recipes - recipe(diverse)) / (np.abs(recipes) + np.abs(recipe(diverse)) + 1e-9)).sum(
        axis=1
    )
    assert GROUPS[apart.argmin()] == group
