"""Each artificial set and each condition, measured by the property that it varies."""

import numpy as np
import pytest
import scipy

from texture_lib.datasets import artificial
from texture_lib.datasets.artificial import CONTROL, SETS, Source, altered_frames, scene
from texture_lib.datasets.conditions import CONDITIONS, blur, frame_of, rotate

SHOWN = [1, 5, 10, 15, 20]
PAPER = 0.6 + 0.3 * scipy.ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(340, 420)), 1.5)
STRIPED_PAPER = artificial.grating(10, Source())  # 20 cycles a frame


def frame(name, i, paper=PAPER, seed=0):
    return frame_of(scene(name, i, paper, seed))


def spectrum(image, size=1024):
    window = np.hanning(len(image))
    return np.abs(np.fft.fft2((image - image.mean()) * np.outer(window, window), (size, size))) ** 2


def strongest_wave(image):
    """Its cycles a frame, down and across."""
    power = spectrum(image)[:512]
    return 200 * np.fft.fftfreq(1024)[list(np.unravel_index(power.argmax(), power.shape))]


def angle(image):
    down, across = strongest_wave(image)
    return np.degrees(np.arctan2(abs(across), down))


@pytest.mark.parametrize("name", SETS)
def test_a_set_is_twenty_different_seeded_frames(name):
    frames = artificial.frames(name, PAPER)
    assert frames.shape == (20, 200, 200) and frames.dtype == np.float32
    assert frames.min() >= 0 and frames.max() <= 1
    assert len({each.tobytes() for each in frames}) == 20
    np.testing.assert_array_equal(frames[9], frame(name, 10))
    assert not np.array_equal(frames[9], frame(name, 10, seed=1))


@pytest.mark.parametrize("name", ["noise", "paper spread"])
@pytest.mark.parametrize("i", SHOWN)
def test_spread(name, i):
    quantiles = np.quantile(frame(name, i), [0, 0.25, 0.5, 0.75, 1])
    np.testing.assert_allclose((quantiles - 0.5) / (0.025 * i), [-1, -0.5, 0, 0.5, 1], atol=0.02)


def test_histogram_matching_keeps_the_order_of_the_pixels():
    original, matched = frame_of(Source(paper=PAPER).paper_scene()), frame("paper spread", 20)
    assert scipy.stats.spearmanr(original.ravel(), matched.ravel()).statistic > 0.99999


@pytest.mark.parametrize("i", SHOWN)
def test_frequency(i):
    np.testing.assert_allclose(strongest_wave(frame("frequency", i)), [2 * i, 0], atol=0.15)


@pytest.mark.parametrize("i", SHOWN[1:])
def test_frequency_along_both_axes(i):
    np.testing.assert_allclose(abs(strongest_wave(frame("2-D frequency", i))), (i / 3) ** 2, atol=0.15)


@pytest.mark.parametrize("name", ["rotation", "paper rotation"])
@pytest.mark.parametrize("i", SHOWN)
def test_angle(name, i):
    assert angle(frame(name, i, STRIPED_PAPER)) == pytest.approx(np.degrees((i - 1) * np.pi / 38), abs=0.8)


def test_rotation_invents_no_corner():
    wave = np.cos(2 * np.pi * (np.arange(300) - 149.5) / 20)
    down, across = np.mgrid[:200, :200] - 99.5
    expected = 0.5 + 0.5 * np.cos(2 * np.pi * (down + across) / np.sqrt(2) / 20)
    turned = rotate(0.5 + 0.5 * np.outer(wave, np.ones(300)), 45)
    np.testing.assert_allclose(frame_of(turned), expected, atol=1e-3)


@pytest.mark.parametrize("i", SHOWN)
def test_zoom_lowers_the_frequency(i):
    cycles = strongest_wave(frame("paper scale", i, STRIPED_PAPER))[0]
    assert cycles == pytest.approx(20 / (1 + 0.5 * (i - 1) / 19), abs=0.15)


def test_zoomed_noise_is_the_first_frame_enlarged():
    first, last = frame("scale", 1), frame("scale", 20)
    factors = np.linspace(1, 2, 11)
    places = [99.5 + (np.mgrid[:200, :200] - 99.5) / factor for factor in factors]
    errors = [np.std(scipy.ndimage.map_coordinates(first, each, order=1) - last) for each in places]
    assert factors[np.argmin(errors)] == 1.5


@pytest.mark.parametrize("i", SHOWN)
def test_points_are_counted_and_the_rest_is_distance(i):
    image = frame("points", i)
    assert np.count_nonzero(image == 0) == 20 * i
    to_nearest, _ = scipy.spatial.KDTree(np.argwhere(image == 0)).query(np.argwhere(image >= 0))
    one_pixel = image[image > 0].min()
    middle = np.s_[70:130, 70:130]  # too far inside for a point beyond the frame to be the nearest
    np.testing.assert_allclose(image[middle] / one_pixel, to_nearest.reshape(200, 200)[middle], rtol=1e-5)


def test_lines_cover_more_of_each_frame():
    marked = np.array([np.count_nonzero(frame("lines", i) == 0) for i in SHOWN])
    assert (np.diff(marked) > 0).all()
    assert marked.sum() / (20 * sum(SHOWN)) == pytest.approx(27.5, rel=0.15)  # the mean length


@pytest.mark.parametrize("name", ["band-pass", "paper band-pass"])
@pytest.mark.parametrize("i", SHOWN)
def test_pass_band(name, i):
    power, radians = spectrum(frame(name, i)), np.abs(2 * np.pi * np.fft.fftfreq(1024))
    near = np.abs(radians - 0.0475 * i) < 0.0025 * i + 4 * np.pi / 101  # the main lobe of 101 taps
    assert power[np.ix_(near, near)].sum() > 0.98 * power.sum()
    for axis in (0, 1):
        assert np.average(radians, weights=power.sum(axis)) == pytest.approx(0.0475 * i, abs=0.035)


@pytest.mark.parametrize("i", [5, 10, 20])
def test_grid_has_no_detail_finer_than_its_nodes(i):
    power, cycles = spectrum(frame("grid", i)).sum(axis=0), 200 * np.abs(np.fft.fftfreq(1024))
    # White noise on 2 i + 1 intervals fills the frequencies up to half of that evenly.
    assert np.average(cycles, weights=power) == pytest.approx((2 * i + 1) / 4, rel=0.25)
    assert power[cycles > 2 * i + 1].sum() < 0.01 * power.sum()


@pytest.mark.parametrize("shape", [(30, 47), (299, 500, 3), (300, 300), (640, 301, 3)])
@pytest.mark.parametrize("name", [name for name in SETS if name.startswith("paper")])
def test_paper_of_any_size_or_none_at_all(name, shape):
    assert frame(name, 10, np.random.default_rng(0).random(shape)).std() > 0.05
    if name != "paper spread":
        assert np.ptp(frame(name, 10, np.full(shape, 0.7))) < 1e-4
    with pytest.raises(ValueError, match="photograph"):
        frame(name, 10, None)


def test_bad_names_and_numbers():
    with pytest.raises(ValueError, match="choose from noise"):
        scene("nois", 1)
    with pytest.raises(ValueError, match="from 1 to 20"):
        scene("noise", 0)
    with pytest.raises(ValueError, match="choose from rotation"):
        altered_frames("noise", "burr")


def test_rotation_and_scale_conditions():
    turned, zoomed = (altered_frames("frequency", each, steps=4) for each in ("rotation", "scale"))
    np.testing.assert_allclose([angle(each) for each in turned], [0, 30, 60, 90], atol=0.8)
    cycles = [strongest_wave(each)[0] for each in zoomed]
    np.testing.assert_allclose(cycles, 20 / np.linspace(1, 1.5, 4), atol=0.15)


def test_brightness_and_exposure_clip():
    base = frame("noise", 10)
    bright, exposed = (altered_frames("noise", each) for each in ("brightness", "exposure"))
    np.testing.assert_allclose(bright[[0, -1]], [0.05 * base, np.minimum(2.95 * base, 1)], atol=1e-6)
    np.testing.assert_allclose(exposed[0], np.maximum(base - 0.5, 0), atol=1e-6)
    assert (exposed[-1] == 1).all()


@pytest.mark.parametrize("radius", [0, 6, 19])
def test_blur_spreads_a_point_as_far_as_its_radius(radius):
    spread = blur(np.pad([[1.0]], 30), radius).sum(axis=0)
    assert np.count_nonzero(spread) == 2 * radius + 1
    # A Gaussian that is cut off at 2σ keeps about 0.9 of its standard deviation.
    assert np.sqrt(spread @ np.arange(-30, 31) ** 2) == pytest.approx(0.9 * radius / 2, rel=0.03)


def test_equalisation_ends_with_a_level_histogram():
    first, middle, last = altered_frames("paper scale", "histogram", PAPER, steps=3)
    np.testing.assert_allclose(np.histogram(last, 10, (0, 1))[0], 4000, atol=5)
    np.testing.assert_allclose(middle, (first + last) / 2, atol=1e-6)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_flat_scene_stays_flat(condition):
    frames = altered_frames("paper scale", condition, np.full((300, 300), 0.4), steps=3)
    assert np.ptp(frames, axis=(1, 2)).max() < 1e-6


def test_the_control_changes_the_pixels_and_not_the_texture():
    first, second = altered_frames("noise", CONTROL, steps=2)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.02
    assert first.std() == pytest.approx(second.std(), rel=0.02)
