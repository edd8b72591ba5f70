"""Files written by the first release, which every later one must open. Never write them again."""

from pathlib import Path

import numpy as np
import pytest

import texture_lib as tl

FIXTURES = Path(__file__).with_name("fixtures")


def weave(period, phase=0.0):
    y, x = np.mgrid[:64, :64]
    return 0.5 + 0.1 * np.sin(2 * np.pi * x / period + phase) * np.cos(2 * np.pi * y / (period + 2))


@pytest.mark.parametrize(
    ("method", "scores"),
    [("lbp", [-0.029, -0.509]), ("eros", [0.998, 0.902]), ("signature", [0.977, 0.675])],
)
def test_format_1_opens_whole(method, scores):
    library = tl.Library.load(FIXTURES / f"format-1-{method}.texlib")
    assert (library.names, library.labels) == (["fine.tif", "coarse é.tif"], ["007", None])
    assert library.metadata["maker"].tolist() == ["Alba", "=1+1"] and library.um_per_pixel == 6.5
    assert all(entry.thumbnail.startswith(b"\xff\xd8") for entry in library.entries([0, 1]))
    np.testing.assert_allclose(library.scores(weave(5.3, 1.0)), scores, atol=0.005)
