import pytest
from library_kit import texture, write


@pytest.fixture
def papers(tmp_path):
    """A folder of four papers, `paper 0.tif` to `paper 3.tif`."""
    for kind in range(4):
        write(tmp_path / "papers" / f"paper {kind}.tif", texture(kind))
    return tmp_path / "papers"
