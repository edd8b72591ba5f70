import numpy as np
import pandas as pd
import pytest

from texture_lib.datasets.appendix_b import appendix_b, expected_similarity, with_appendix_b
from texture_lib.datasets.collection import Collection

TABLE = appendix_b()


def folder(pattern, numbers=range(1, 121), **more):
    """Files in the order of their spelling, each filled with its own number."""
    named = sorted((pattern.format(number, 1000 - number), number) for number in numbers)
    return Collection([np.full((2, 2), number) for _, number in named], [name for name, _ in named], **more)


def test_nine_groups_of_ten_and_thirty_others():
    assert list(TABLE["sample"]) == [str(number) for number in range(1, 121)]
    assert TABLE["group"].value_counts(sort=False).tolist() == [10] * 9 + [30]
    assert list(TABLE["kind"][::30]) == ["same sheet", "same package", "same specification", "diverse"]
    assert list(TABLE.loc[105, ["maker", "brand", "surface"]]) == ["Canson", "Mi-Teintes", "Honeycomb"]


def test_five_diverse_samples_share_a_groups_product():
    first_sample = {product: index // 10 * 10 + 1 for index, product in TABLE["product"][:90].items()}
    shared = {index + 1: first_sample[p] for index, p in TABLE["product"][90:].items() if p in first_sample}
    assert shared == {91: 71, 95: 51, 101: 11, 116: 61, 120: 21}


@pytest.mark.parametrize(
    ("a", "b", "value"),
    [
        (1, 2, 1),
        (31, 32, 0.9),
        (54, 95, 0.8),
        (71, 72, 0.7),
        (31, 41, 0.5),
        (1, 61, 0.3),
        (1, 31, 0.1),
        (1, 21, 0),
    ],
)
def test_each_rule_of_expected_similarity(a, b, value):
    matrix = expected_similarity(TABLE)
    assert matrix[a - 1, b - 1] == matrix[b - 1, a - 1] == value
    assert (np.diag(matrix) == 1).all()


def test_labels_alone_are_enough_and_blanks_match_nothing():
    expected = np.eye(6)
    expected[0, 1] = expected[1, 0] = 0.9
    metadata = pd.DataFrame({"maker": "", "finish": None}, index=range(6))
    np.testing.assert_array_equal(expected_similarity(metadata, [0, 0, None, None, "", ""]), expected)
    np.testing.assert_array_equal(expected_similarity(pd.DataFrame(index=range(2))), np.eye(2))
    with pytest.raises(ValueError, match="1 labels for 6"):
        expected_similarity(metadata, ["a"])


def test_descriptions_match_however_they_are_typed():
    assert expected_similarity(pd.DataFrame({"Product ": ["Velox", " velox"]}))[0, 1] == 0.8


@pytest.mark.parametrize(
    "pattern",
    [
        "{:03}.tif",
        "Inkjet_{}.TIF",
        "2013-04-01 ij{}.tiff",
        "set 2/{}_25deg_v1.jp2",
        "{}_{}.tif",
        "{:03}.16bit.tif",
    ],
)
def test_the_original_files_get_their_groups_in_sample_order(pattern):
    found = with_appendix_b(folder(pattern))
    assert [image[0, 0] for image in found] == list(range(1, 121))
    assert found.names[53] == pattern.format(54, 946)
    assert found.labels[53] == "Epson Luster 2001" and found.labels[90:] == [None] * 30
    assert "simulated" not in found.metadata


def test_the_folders_own_metadata_follows_its_files():
    files = folder("{}.tif")
    files.metadata = pd.DataFrame({"box": files.names})
    found = with_appendix_b(files)
    assert list(found.metadata["box"]) == found.names and found.metadata["maker"][0] == "Canon"


@pytest.mark.parametrize(
    "other",
    [
        folder("IMG_{:04}.jpg", range(1, 41)),
        folder("IMG_{:04}.jpg"),
        folder("DSC{:05}.JPG"),
        folder("{}.tif", range(120)),
        folder("{}.tif", range(1, 122)),
        folder("{}.tif", labels=["mine"] * 120),
        folder("{}/scan.tif"),
    ],
)
def test_any_other_folder_is_left_alone(other):
    assert with_appendix_b(other) is other
