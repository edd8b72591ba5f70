"""What the two signature methods promise a conservator. The paper is simulated."""

import dataclasses
import sys

import imageio.v3 as iio
import joblib
import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import data

import texture_lib as tl
from texture_lib.datasets.folders import as_collection
from texture_lib.datasets.simulator import PAPERS, Imager, Surface, height_field, photograph
from texture_lib.evaluation.diffusion import diffuse
from texture_lib.evaluation.measures import retrieval
from texture_lib.evaluation.open_set import acceptance, open_set
from texture_lib.methods.base import stream
from texture_lib.methods.signature import deep, flatten, metric, network, pyramid, retakes, statistics

SHAPE = (224, 256)
NAMES = ["matte", "lustre", "canvas", "baryta", "honeycomb"]


def shot(name, seed, shape=SHAPE, **imager):
    return PAPERS[name].photograph(shape, Imager(**imager), seed=seed)


def grain(seed, width=1.5, side=96):
    noise = scipy.ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal((side, side)), width)
    return 0.5 + 0.05 * noise / noise.std()


@pytest.fixture(scope="module", params=["signature", "signature-deep"])
def library(request):
    if request.param == "signature-deep":
        pytest.importorskip("transformers", reason='signature-deep needs the extra "deep"')
    return tl.Library.build([shot(name, 0) for name in NAMES], request.param, names=NAMES)


def dusty(image):
    rng, (rows, columns), image = np.random.default_rng(0), np.indices(image.shape[:2]), image.copy()
    for tone in (0.02, 0.05, 0.1, 0.95, 1.0):
        row, column = rng.uniform(10, np.subtract(image.shape[:2], 10))
        image[np.hypot(rows - row, columns - column) < rng.uniform(2, 5)] = tone
    return image


def turned_under_the_lamp(name):
    paper = PAPERS[name]
    return photograph(np.rot90(height_field(paper.surface, SHAPE, seed=1)), Imager(), paper.finish, seed=1)


CHANGES = {
    "darker": lambda name: shot(name, 1) * 0.4,
    "brighter": lambda name: (shot(name, 1) * 1.3).clip(0, 1),
    "white balance": lambda name: shot(name, 1) * np.float32([1.1, 0.9, 0.6]),
    "uneven light": lambda name: shot(name, 1) * np.linspace(0.45, 1.1, SHAPE[1], dtype="f4")[:, None],
    "quarter turn": turned_under_the_lamp,
    "dust": lambda name: dusty(shot(name, 1)),
    "smaller": lambda name: shot(name, 1, (140, 180)),
    "larger": lambda name: shot(name, 1, (480, 700)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_best_match_survives(library, change):
    assert [NAMES[library.scores(CHANGES[change](name)).argmax()] for name in NAMES] == NAMES


def test_present_papers_are_accepted_and_an_absent_one_is_not(library):
    found = {name: library.identify(shot(name, 2)).papers for name in NAMES}
    assert all(papers in ([], [name]) for name, papers in found.items())
    assert sum(map(len, found.values())) >= 4
    stripes = 0.5 + 0.2 * np.sin(np.arange(200) / 2) + grain(0, side=200) / 10
    assert library.identify(stripes).verdict == "no convincing match"


def as_jpeg(image):
    return iio.imread(
        iio.imwrite("<bytes>", (255 * image).round().astype("u1"), extension=".jpg", quality=75)
    )


ROWS, COLUMNS = np.indices(SHAPE)[..., None]
AS_TAKEN = {
    "caption": lambda image: np.where(ROWS > 200, 0.05 + 0.9 * (ROWS % 12 < 4) * (COLUMNS % 9 < 3), image),
    "mosaic": lambda image: image * np.where(ROWS % 2, 1, 0.8) * np.where(COLUMNS % 2, 0.7, 1),
    "picture": lambda image: image * (0.65 + 0.3 * np.tanh((np.hypot(COLUMNS - 60, ROWS - 80) - 70) / 8)),
    "tone curve": lambda image: image**0.5,
    "JPEG": as_jpeg,
}


@pytest.mark.parametrize("change", AS_TAKEN)
@pytest.mark.parametrize("references_too", [False, True])
def test_what_is_not_the_paper_neither_hides_it_nor_stands_in_for_it(change, references_too):
    taken = AS_TAKEN[change]
    references = [shot(name, 0) for name in ("matte", "lustre")]  # their grain differs too
    library = tl.Library.build([taken(each) if references_too else each for each in references])
    assert library.identify(taken(shot("matte", 1))).papers == ["image 0"]
    assert not library.identify(taken(shot("baryta", 1))).papers


def test_a_saved_library_gives_the_same_answer(library, tmp_path):
    library.save(tmp_path / "papers")
    assert tl.Library.load(tmp_path / "papers").match(shot("rag", 1)).equals(library.match(shot("rag", 1)))


@pytest.mark.parametrize("pitches", [(100, 200), (120, 180), (80, 320)])
def test_a_fine_and_a_coarse_weave_are_different_papers(pitches):
    def weave(pitch, seed):
        return photograph(height_field(Surface(weave=pitch / 8, weave_pitch=pitch), SHAPE, seed), seed=seed)

    others = [shot("matte", 0), shot("lustre", 0)]
    both = tl.Library.build([*(weave(pitch, 0) for pitch in pitches), *others])
    assert [both.identify(weave(pitch, 1)).papers for pitch in pitches] == [["image 0"], ["image 1"]]
    if pitches[1] >= 2 * pitches[0]:
        assert not tl.Library.build([weave(pitches[1], 0), *others]).identify(weave(pitches[0], 1)).papers


@pytest.mark.parametrize("others", [[], ["canvas"], ["canvas", "matte", "baryta", "honeycomb"]])
def test_one_paper_entered_twice_is_a_tie(others):
    references = [shot("lustre", 0), shot("lustre", 1), *(shot(name, 0) for name in others)]
    library = tl.Library.build(references)
    for query in (shot("lustre", 2), references[0]):
        answer = library.identify(query)
        assert (answer.verdict, sorted(answer.papers)) == ("tie", ["image 0", "image 1"])
    assert not library.identify(shot("glossy", 2)).papers


@pytest.mark.parametrize(("known", "absent"), [(data.grass, data.gravel), (data.gravel, data.grass)])
def test_being_the_less_unlike_of_two_papers_is_not_a_match(known, absent):
    references = [each()[:256, left : left + 256] for each in (data.brick, known) for left in (0, 256)]
    library = tl.Library.build(references, labels=["brick", "brick", "known", "known"])
    assert library.identify(absent()[290:490, 150:350]).verdict == "no convincing match"
    assert library.identify(known()[290:490, 150:350]).papers == ["known"]


def test_several_images_a_paper_of_different_sizes():
    shapes = [(64, 90), (200, 200), (500, 460)]
    images = [shot(name, seed, shape) for name in NAMES[:3] for seed, shape in enumerate(shapes)]
    library = tl.Library.build(images, labels=np.repeat(NAMES[:3], 3))
    assert [library.identify(shot(name, 7)).papers for name in NAMES[:3]] == [[name] for name in NAMES[:3]]


def test_a_single_reference_does_not_accept_everything():
    library = tl.Library.build([grain(0, 0.7)])
    alike, unlike = (library.match(grain(1, width)).iloc[0] for width in (0.7, 3))
    assert alike["confidence"] > unlike["confidence"] and not unlike["accepted"]


@pytest.mark.parametrize("count", [2, 10_000])
def test_any_number_of_references(count):
    """Describing is the same for any number, so the crowd is made by blending two descriptions."""
    method, rng = tl.METHODS["signature"], np.random.default_rng(0)
    wanted, *ends = (method.describe(grain(0, width, 64), stream(0, "reference")) for width in (0.7, 2, 3))
    crowd = [
        ends[0] | {"rungs": k * ends[0]["rungs"] + (1 - k) * ends[1]["rungs"]}
        for k in rng.random(count - 1, "f4")
    ]
    model = method.fit([*crowd, wanted], [None] * count, rng)
    scores, confidence = method.assess(grain(1, 0.7, 64), model, rng)
    assert scores.argmax() == count - 1 and confidence[-1] > 0.5 > confidence[:-1].max(initial=0)


@given(st.integers(16, 70), st.integers(16, 70), st.sampled_from([0, 1e-4, 1]), st.sampled_from([0, 0.5, 1]))
def test_statistics_are_finite_and_blind_to_exposure(height, width, contrast, brightness):
    image = brightness * (1 - contrast * np.random.default_rng(0).random((height, width)))
    bright, dim = (pyramid.measure([flatten.flattened(image * k)], 3) for k in (1, 0.25))
    assert np.isfinite(bright).all()
    np.testing.assert_allclose(bright, dim, atol=1e-5)


@given(st.integers(1, 3), st.integers(0, 99))
def test_cosines_are_those_of_the_whitened_views(levels, seed):
    rng = np.random.default_rng(seed)
    rungs, query = rng.normal(size=(4, 9, 5)).astype("f4"), rng.normal(size=(2, levels, 5)).astype("f4")
    within, size = metric.scatter([rng.normal(size=(40, 3, 5))], 3), 5 * levels
    changes = rng.normal(size=(4, 4, 3, 5))
    space = metric.space(rungs, 3, [metric.whitening(within, 0)], changes, changes)
    inverse, anchor = np.linalg.inv(within[:size, :size]), metric.anchor(4) * size
    x, z = (
        query.reshape(2, -1) - space["centre"][:size],
        (metric.views(rungs, 3) - space["centre"])[..., :size],
    )
    lengths = np.einsum("qi,ij,qj->q", x, inverse, x)[:, None] + anchor
    others = np.einsum("mvi,ij,mvj->vm", z, inverse, z)[:, None] + anchor
    expected = (np.einsum("qi,ij,mvj->vqm", x, inverse, z) + anchor) / np.sqrt(lengths * others)
    np.testing.assert_allclose(metric.cosines_and_distances(query, space)[0][:, 0], expected, atol=1e-4)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="crumb: .*too small"):
        tl.Library.build([grain(0), grain(0)[:9]], names=["sheet", "crumb"])
    for change in ({"retakes": 0}, {"zoom_cost": -1}):
        with pytest.raises(ValueError, match=next(iter(change))):
            dataclasses.replace(tl.METHODS["signature"], **change)


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([0.5, 0.5**0.5, 2**0.5, 2]))
def test_levels_are_resized_as_pillow_does(height, width, factor):
    grey = np.random.default_rng(0).random((height, width), np.float32)
    ours = pyramid.resized(grey, factor)
    pillows = Image.fromarray(grey).resize(ours.shape[::-1], Image.Resampling.BICUBIC)
    np.testing.assert_allclose(ours, np.maximum(pillows, 0), atol=1e-6)


@given(st.integers(16, 90), st.integers(16, 90), st.lists(st.floats(0, 1), min_size=6, max_size=6))
def test_a_retake_is_cut_from_the_image_or_its_mirror_images(height, width, draws):
    """Pillow would give black beyond what it was handed, and a seam wherever the parts were misplaced."""
    y, x = np.mgrid[:height, :width]
    slope = (100 + x + y).astype(np.float32)
    square = retakes._moved(slope, int(0.8 * min(height, width)), *draws)
    assert square.min() > 99 and square.max() < slope.max() + 1
    assert max(np.abs(np.diff(square, axis=axis)).max() for axis in (0, 1)) < 2.5


def test_the_quick_asinh_is_numpys():
    x = np.float32([0, *np.geomspace(1e-6, 1e9, 50), *-np.geomspace(1e-6, 1e9, 50)])
    np.testing.assert_allclose(statistics._asinh(x), np.arcsinh(x), rtol=1e-6, atol=2e-7)


def test_one_thread_or_many_and_any_run_of_references_give_the_same_answer(monkeypatch):
    images, query = [grain(i, 0.7 + 0.3 * i, 160) for i in range(5)], grain(9, 1.3, 160)
    with joblib.parallel_config(n_jobs=1):
        alone = tl.Library.build(images).scores(query)
    with joblib.parallel_config(n_jobs=3):
        library = tl.Library.build(images)
        assert np.array_equal(library.scores(query), alone)
    monkeypatch.setattr(metric, "SCORED_AT_ONCE", 2)
    np.testing.assert_allclose(library.scores(query), alone, atol=1e-5)


def test_each_photograph_of_a_print_is_measured_once(monkeypatch):
    library, measured = tl.Library.build([grain(0), grain(1, 0.7)]), []
    kind, measure = type(library.method), library.method.measure
    monkeypatch.setattr(kind, "measure", lambda _, image: measured.append(image) or measure(image))
    assert library.identify([grain(2), grain(3)]).table.index[0] == 0 and len(measured) == 2


def test_without_the_extra_the_deep_method_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[deep\]"'):
        tl.Library.build(
            [grain(0)], dataclasses.replace(tl.METHODS["signature-deep"], weights="not loaded yet")
        )


def test_the_deep_method_ranks_by_its_network_and_is_saved_whole(monkeypatch, tmp_path):
    """With contrast at eight sizes in the network's place, so that it runs without torch."""

    def tokens(weights, revision, greys, pitch):
        blurred = [[scipy.ndimage.uniform_filter(grey, 1 + 2 * i) for i in range(9)] for grey in greys]
        contrast = np.log([np.diff(each, axis=0).std(axis=(1, 2)) / each[0].mean() for each in blurred])
        return np.broadcast_to(contrast[:, None], (len(network.DEPTHS), len(greys), 4, 8))

    monkeypatch.setattr(deep, "tokens", tokens)
    references, query = [shot(name, 0) for name in NAMES], shot("canvas", 1)
    plain, joined = (tl.Library.build(references, m, names=NAMES) for m in ("signature", "signature-deep"))
    assert joined.identify(query).papers == ["canvas"]
    assert not np.allclose(joined.scores(query), deep.SHARES[0] * plain.scores(query), atol=0.01)
    joined.save(tmp_path / "a")
    np.testing.assert_array_equal(tl.Library.load(tmp_path / "a").scores(query), joined.scores(query))


def test_the_network_loads_from_a_folder(tmp_path):
    pytest.importorskip("transformers", reason='signature-deep needs the extra "deep"')
    by_name = tl.METHODS["signature-deep"]
    network.load(by_name.weights).save_pretrained(tmp_path)
    by_folder = dataclasses.replace(by_name, weights=tmp_path)
    np.testing.assert_allclose(*(each.measure(grain(0))["deep"] for each in (by_name, by_folder)), atol=1e-5)


def test_open_set_tries_every_query_with_its_paper_present_and_absent():
    images = [grain(seed, width, 64) for width in (0.6, 1.2, 2.4, 5) for seed in range(3)]
    answers = open_set(as_collection(images, np.repeat(range(4), 3)))
    assert answers["present"].mean() == 0.5 and not answers["right"][~answers["present"]].any()
    assert acceptance(answers)["present, accepted and right"] > 60


def test_diffusion_follows_a_chain_that_plain_scores_break():
    along, side = np.tile(np.arange(20), 2), np.repeat([0, 6], 20)
    scores = -np.hypot(along[:, None] - along, side[:, None] - side)
    before, after = (retrieval(each, side)["MAP"].value for each in (scores, diffuse(scores, 4)))
    assert after > before + 0.1
    np.testing.assert_allclose(diffuse(np.exp(scores)), diffuse(scores))
