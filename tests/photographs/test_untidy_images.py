"""Files that are sound but not plain: each gives its right pixels, or a refusal with the cause."""

import io
import tracemalloc

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps
from PIL.TiffImagePlugin import IFDRational
from scipy.ndimage import gaussian_filter

from texture_lib.photographs import comparable
from texture_lib.photographs.capture import capture_warnings
from texture_lib.photographs.decoding import decode, read_header, read_image
from texture_lib.photographs.photograph import Photograph
from texture_lib.photographs.pixels import checked_image

NOISE = gaussian_filter(np.random.default_rng(0).normal(size=(3, 104, 128)), (0, 1, 1))
PLANES = (NOISE - NOISE.min()) / np.ptp(NOISE)
TEXTURE = PLANES[0]
COUNTS = (PLANES * 65535).astype(np.uint16)
RGB8 = np.moveaxis(COUNTS >> 8, 0, 2).astype(np.uint8)


@pytest.fixture
def tiff(tmp_path):
    def write(pixels, **options):
        tifffile.imwrite(tmp_path / "a.tif", pixels, **options)
        return tmp_path / "a.tif"

    return write


def stretched(image):
    return (image - image.min()) / np.ptp(image)


def jpeg(**options):
    Image.fromarray(RGB8).save(data := io.BytesIO(), "JPEG", **options)
    return data.getvalue()


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("low", "high"), [(0.4, 1.02), (0.4, 1.7), (80, 370), (9, 7e4), (-0.01, 0.9), (-2e-6, 3e-6), (-900, -800)]
)
def test_no_float_is_clipped(tiff, kind, low, high):
    image = read_image(tiff((low + TEXTURE * (high - low)).astype(kind)))
    assert image.min() >= 0 and image.max() <= 1
    np.testing.assert_allclose(stretched(image), stretched(TEXTURE), atol=1e-5)


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int32])
@pytest.mark.parametrize("zero", [0.1, 0.5])
def test_negative_integers_are_kept(tiff, kind, zero):
    signed = ((TEXTURE - zero) * np.iinfo(kind).max).astype(kind)
    np.testing.assert_allclose(read_image(tiff(signed)), stretched(signed.astype(float)), atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "mark", "tag"),
    [
        (np.float32, -9999, "-9999"),
        (np.float32, 99.9, "99.9"),
        (np.float32, -9999, None),
        (np.float32, np.nan, "nan"),
        (np.float64, np.nan, None),
        (np.float32, -3.4e38, None),
        (np.float32, 3.4e38, None),
        (np.float64, -1.7e308, "-1.7e308"),
        (np.int16, -32768, None),
        (np.int16, 32767, None),
        (np.int32, 2**31 - 1, None),
        (np.float32, 9999, None),
        (np.float32, 1e10, None),
        (np.float32, -99.9, None),
        (np.uint16, 65535, "65535"),
    ],
)
def test_pixels_without_data_do_no_harm(tiff, kind, mark, tag):
    heights = (TEXTURE * 50 - (0 if kind is np.uint16 else 20)).astype(kind)
    clean, gaps = checked_image(heights, "x"), np.zeros(heights.shape, bool)
    gaps[0, 0] = gaps[50, 60] = True
    heights[gaps] = mark
    with pytest.warns(UserWarning, match="a.tif: .*filled in: 2 of"):
        image = read_image(tiff(heights, extratags=[(42113, "s", 0, tag)] if tag else []))
    np.testing.assert_allclose(image[~gaps], clean[~gaps], atol=1e-6)
    assert image[50, 60] in (image[49, 60], image[51, 60], image[50, 59], image[50, 61])


def test_a_map_that_is_mostly_gaps_is_refused(tiff):
    with pytest.raises(ValueError, match="a.tif: 75% of its pixels"):
        read_image(tiff(np.where(np.arange(128) < 32, TEXTURE, np.nan)))


@pytest.mark.parametrize("compression", [None, "lzw"])
def test_colour_map_keeps_16_bits(tiff, compression):
    colours = np.array([np.arange(65536), np.arange(65536) // 2, np.arange(65536)[::-1]], np.uint16)
    path = tiff(COUNTS[0], photometric="palette", colormap=colours, compression=compression)
    np.testing.assert_array_equal(decode(path).stored, colours.T[COUNTS[0]])


@pytest.mark.parametrize("kind", [{"imagej": True}, {"ome": True}, {}])
def test_one_page_a_channel_is_one_colour_image(tiff, kind):
    path = tiff(COUNTS, photometric="minisblack", metadata={"axes": "CYX"}, **kind)
    assert read_header(path).colour
    np.testing.assert_array_equal(decode(path).stored, np.moveaxis(COUNTS, 0, 2))
    with pytest.raises(ValueError, match="a.tif: its 2 channels"):
        read_image(tiff(COUNTS[:2], metadata={"axes": "CYX"}, **kind))


def focus_stack():
    """(Z, C, Y, X), with the same noise of the sensor on every page. The third is sharp."""
    stack = np.array([gaussian_filter(PLANES, (0, blur, blur)) for blur in (30, 1, 0, 2)])
    return (stack * 50000 + np.random.default_rng(1).uniform(0, 5000, stack.shape)).astype(np.uint16)


@pytest.mark.parametrize(
    ("axes", "options"),
    [
        ("ZYX", {"imagej": True}),
        ("ZCYX", {"imagej": True}),
        ("CZYX", {"ome": True}),
        ("ZYXS", {"ome": True, "photometric": "rgb"}),
        ("ZYX", {"metadata": None, "compression": "zlib"}),
    ],
)
def test_a_focus_stack_gives_its_sharpest_page(tiff, axes, options):
    stack = focus_stack()
    stored = stack[:, 0] if axes == "ZYX" else np.einsum(f"ZCYX->{axes.replace('S', 'C')}", stack)
    found = decode(tiff(stored, **{"photometric": "minisblack", "metadata": {"axes": axes}} | options))
    np.testing.assert_array_equal(found.stored, stack[2, 0] if axes == "ZYX" else np.moveaxis(stack[2], 0, 2))
    assert "3 of 4" in found.notes[0]


def test_a_second_picture_is_mentioned(tiff):
    tiff(COUNTS[0, :90])
    assert decode(tiff(COUNTS[1], append=True)).notes == ["of its 2 pictures, the largest was taken"]


def test_a_stack_that_is_cut_short_is_refused(tiff):
    path = tiff(focus_stack()[:, 0], imagej=True, metadata={"axes": "ZYX"})
    path.write_bytes(path.read_bytes()[:40000])
    with pytest.raises(ValueError, match="a.tif: "):
        read_image(path)


@pytest.mark.parametrize("progressive", [False, True])
def test_padding_in_a_jpeg_is_harmless_and_hides_no_damage(tmp_path, progressive):
    clean, path = jpeg(progressive=progressive), tmp_path / "a.jpg"
    path.write_bytes(clean)
    expected = read_image(path)
    in_header = clean.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1)
    odd_scan = clean if progressive else clean.replace(b"\x11\x00\x3f\x00", b"\x11\0\0\0", 1)
    for padded in (in_header, odd_scan, clean[:-2] + bytes(99) + clean[-2:], clean + b"a video\xff\xda"):
        path.write_bytes(padded)
        np.testing.assert_array_equal(read_image(path), expected)
    half = len(clean) // 2
    for damaged in (in_header[:half], clean[:half] + clean[-2:], clean[:half] + bytes(half)):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="a.jpg: damaged"):
            read_image(path)


@pytest.mark.parametrize("name", ["a.heic", "really a heic.jpg"])
def test_heic_is_read_upright(tmp_path, name):
    picture = Image.fromarray(RGB8)
    picture.getexif()[274] = 6
    heif = pillow_heif.from_bytes("RGB", picture.size, RGB8.tobytes())
    heif.save(tmp_path / name, quality=-1, chroma=444, exif=picture.getexif().tobytes())
    upright = np.asarray(ImageOps.exif_transpose(picture)) / 255
    np.testing.assert_allclose(read_image(tmp_path / name), upright, atol=0.01)


def test_heic_keeps_10_bits(tmp_path):
    pillow_heif.from_bytes("I;16", (128, 104), COUNTS[0].tobytes()).save(tmp_path / "a.heic", quality=-1)
    np.testing.assert_allclose(read_image(tmp_path / "a.heic"), TEXTURE, atol=0.0015)


@pytest.mark.parametrize("orientation", [1, 3, 6, 7])
def test_ycbcr_tiff_is_turned_once(tmp_path, orientation):
    picture = Image.fromarray(RGB8)
    picture.convert("YCbCr").save(tmp_path / "a.tif", tiffinfo={274: orientation})
    picture.getexif()[274] = orientation
    upright = np.asarray(ImageOps.exif_transpose(picture)) / 255
    np.testing.assert_allclose(read_image(tmp_path / "a.tif"), upright, atol=0.02)


def test_camera_raw_is_refused_by_name_whatever_its_layout(tiff, tmp_path):
    with tifffile.TiffWriter(tmp_path / "nested.tif") as file:
        file.write(RGB8, subfiletype=1, subifds=1)
        file.write(COUNTS[0], photometric="cfa")
    (tmp_path / "a.NEF").write_bytes(tiff(RGB8).read_bytes())
    dng = tiff(RGB8, extratags=[(50706, "B", 4, b"\1\4\0\0")])
    for path in (dng, tmp_path / "nested.tif", tmp_path / "a.NEF"):
        with pytest.raises(ValueError, match=f"{path.name}: camera raw"):
            read_image(path)


def test_a_sound_file_is_not_called_damaged(tiff, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n" + bytes(200))
    with tifffile.TiffFile(path := tiff(COUNTS[0]), mode="r+") as file:
        file.pages.first.tags["Compression"].overwrite(34661)
    for unread in (path, tmp_path / "a.pdf"):
        with pytest.raises(ValueError, match=f"{unread.name}: (?!damaged).*export it"):
            read_image(unread)


def imagej(unit, per_unit):
    return {"imagej": True, "resolution": (per_unit, per_unit), "metadata": {"unit": unit}}


@pytest.mark.parametrize(
    ("options", "microns", "source"),
    [
        (imagej("um", 1 / 2.17), 2.17, "ImageJ calibration"),
        (imagej("\\u00B5m", 0.5), 2, "ImageJ calibration"),
        (imagej("mm", 250), 4, "ImageJ calibration"),
        (imagej("pixel", 1), None, ""),
        (imagej("inch", 300), None, ""),
        ({"ome": True, "metadata": {"PhysicalSizeX": 6.5, "PhysicalSizeY": 6.5}}, 6.5, "OME calibration"),
        (
            {"ome": True, "metadata": {"PhysicalSizeX": 650, "PhysicalSizeXUnit": "nm"}},
            0.65,
            "OME calibration",
        ),
        ({"ome": True}, None, ""),
        ({"resolution": (2400, 2400)}, 25400 / 2400, "the scanner's 2400 dpi"),
        ({"resolution": (1000, 1000), "resolutionunit": "centimeter"}, 10, "the scanner's 2540 dpi"),
        ({"resolution": (2400, 2400), "resolutionunit": "none"}, None, ""),
        *[({"resolution": (dpi, dpi)}, None, "") for dpi in (0, 72, 300, 350)],
    ],
)
def test_a_tiff_gives_its_scale(tiff, options, microns, source):
    assert read_header(tiff(COUNTS[0], **options)) == (False, pytest.approx(microns), source)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.bmp", "a.tif"])
@pytest.mark.parametrize(("dpi", "shape"), [((1200, 2400), (52, 128, 3)), ((2400, 1200), (104, 64, 3))])
def test_a_scan_gets_square_pixels(tmp_path, name, dpi, shape):
    Image.fromarray(RGB8).save(
        tmp_path / name, dpi=dpi, quality=100 if name == "a.jpg" else None, subsampling=0
    )
    found = decode(tmp_path / name)
    assert found.header == (True, pytest.approx(25400 / 1200, rel=1e-4), "the scanner's 1200 dpi")
    expected = Image.fromarray(RGB8).resize(shape[1::-1], Image.Resampling.LANCZOS)
    np.testing.assert_allclose(found.stored, expected, atol=4)


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
@pytest.mark.parametrize(("tag", "microns"), [(33437, None), (37386, None), (37377, 25.4)])
def test_dpi_beside_a_lens_is_no_scale(tmp_path, name, tag, microns):
    exif = Image.Exif()
    exif[0x8769] = {tag: IFDRational(28, 10)}
    Image.fromarray(RGB8).save(tmp_path / name, dpi=(1000, 1000), exif=exif.tobytes())
    assert read_header(tmp_path / name).um_per_pixel == pytest.approx(microns)


@pytest.mark.parametrize(("unit", "microns"), [(1, None), (2, 25.4), (3, 10)])
def test_a_jpeg_may_give_its_resolution_in_exif_alone(tmp_path, unit, microns):
    exif = Image.Exif()
    exif.update({282: IFDRational(1000), 283: IFDRational(1000), 296: unit})
    (tmp_path / "a.jpg").write_bytes(jpeg(exif=exif))
    assert read_header(tmp_path / "a.jpg").um_per_pixel == pytest.approx(microns)


def test_decoding_makes_no_copy(tiff):
    path = tiff(np.zeros((1500, 1000, 3), ">u2"), extratags=[(274, "H", 1, 6)])
    tracemalloc.start()
    stored = decode(path).stored
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert stored.shape == (1000, 1500, 3) and peak < 1.1 * stored.nbytes


def clipping(pixels):
    seen = comparable.comparable(Photograph(pixels), comparable.Sampling(None, colour=True))
    return [warning for warning in capture_warnings(seen, 0) if "clipped" in warning]


@pytest.mark.parametrize("ceiling", [255, 1023, 4095, 16383, 65520, 65535])
@pytest.mark.parametrize("share", [0.03, 0.3])
def test_clipping_is_seen_at_any_ceiling(ceiling, share):
    counts = np.minimum(TEXTURE / np.quantile(TEXTURE, 1 - share) * ceiling, ceiling).astype(np.uint16)
    assert clipping(counts) == [f"clipped highlights ({share:.0%} of the pixels): lower the exposure"]


def test_clipping_is_seen_in_a_colour_that_is_not_the_brightest():
    green = np.minimum(TEXTURE, np.median(TEXTURE))
    assert "(50% of" in clipping(np.dstack([TEXTURE * 0.9, green, TEXTURE / 2]))[0]


def test_what_is_not_clipped_gives_no_alarm():
    few_levels = [(TEXTURE * levels + 200).astype(np.uint8) for levels in (3, 6, 12)]
    for pixels in (1000 + TEXTURE * 3e5, 1.5 + TEXTURE / 200, TEXTURE - 0.5, COUNTS[0] >> 11, *few_levels):
        assert clipping(pixels) == []


@pytest.mark.parametrize("compression", ["lzw", "zlib", "packbits", "zstd"])
@pytest.mark.parametrize(
    "options",
    [{}, {"byteorder": ">", "predictor": True}, {"planarconfig": "separate"}, {"rowsperstrip": 50}],
)
def test_long_strips_read_like_short_ones(tiff, monkeypatch, compression, options):
    monkeypatch.setattr("texture_lib.photographs.tiff._BUFFER", 100)
    colour = np.moveaxis(COUNTS, 0, 2)
    options = {"rowsperstrip": 10_000, "compression": compression, "photometric": "rgb", **options}
    path = tiff(COUNTS if "planarconfig" in options else colour, **options)
    np.testing.assert_array_equal(decode(path).stored, colour)
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(ValueError, match="damaged"):
        decode(path)


def test_gaps_are_filled_in_every_part_of_a_tall_map(tiff):
    heights = np.random.default_rng(0).integers(-500, 500, (700, 20)).astype(np.int16)
    heights[[0, 127, 128, 699], 3] = heights[250:400] = -32768
    stored = decode(tiff(heights)).stored
    assert stored.min() == -500 and abs(stored[300, 0]) < 30
    np.testing.assert_array_equal(stored[heights > -32768], heights[heights > -32768])


@pytest.mark.parametrize("scale", [0.3, 0.77, 1.9])
def test_resampling_in_bands_leaves_no_seam(monkeypatch, scale):
    photograph, sampling = Photograph.of(np.moveaxis(COUNTS, 0, 2), scale), comparable.Sampling(1, True)
    at_once = comparable.comparable(photograph, sampling).pixels
    monkeypatch.setattr(comparable, "AT_ONCE", 1000)
    np.testing.assert_allclose(comparable.comparable(photograph, sampling).pixels, at_once, atol=1e-5)


def test_only_of_a_huge_photograph_is_the_centre_taken(monkeypatch):
    monkeypatch.setattr(comparable, "HUGE", COUNTS[0].size)
    monkeypatch.setattr(comparable, "HUGE_SIDE", 40)
    shapes = [
        comparable.comparable(Photograph.of(COUNTS[0], scale), comparable.Sampling(1, False)).pixels.shape
        for scale in (1, 2)
    ]
    assert shapes == [COUNTS[0].shape, (40, 40)]


@pytest.mark.parametrize(("unit", "marks"), [(1, [-9999, -99999, 1e10]), (1e-6, [-1, -1, 1])])
def test_several_marks_and_small_ones_are_no_data(tiff, unit, marks):
    heights = unit * np.random.default_rng(0).standard_normal((40, 50)).astype(np.float32)
    marked = heights.copy()
    marked[5, [5, 15, 25]] = marks
    found = decode(tiff(marked))
    assert (found.black, found.white) == (heights.min(), heights.max()) and "3 of 2,000" in found.notes[0]
