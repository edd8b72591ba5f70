"""The workbench's logic, without a browser."""

import numpy as np
import pytest
import tifffile

import texture_lib as tl
from texture_lib.app.workbench import Workbench, atlas
from texture_lib.app.workbench.filters import year_span
from texture_lib.datasets.simulator import PAPERS

KINDS = ["lustre", "canvas", "honeycomb"]


def shot(kind, seed):
    return PAPERS[kind].photograph((200, 220), seed=seed)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, rows = tmp_path_factory.mktemp("papers"), ["file,maker,years"]
    for kind, maker, years in zip(KINDS, ["Alba", "ALBA", "Brumá"], ["1928-35", "1950s", ""], strict=True):
        for seed in range(2):
            tifffile.imwrite(root / f"{kind} {seed}.tif", shot(kind, seed), photometric="rgb")
            rows.append(f"{kind} {seed}.tif,{maker},{years}")
    (root / "metadata.csv").write_text("\n".join(rows), "utf-8")
    return root


@pytest.mark.parametrize(
    ("cell", "span"),
    [
        ("c. 1935", (1935, 1935)),
        ("1930s", (1930, 1939)),
        ("1928-35", (1928, 1935)),
        ("2012-04", (2012, 2012)),
    ],
)
def test_years_as_people_write_them(cell, span):
    assert year_span(cell) == span


def test_filters_narrow_the_references(folder):
    bench = Workbench(folder)

    def passed():
        return {bench.references.library.names[i].split()[0] for i in np.flatnonzero(bench.filters.passed)}

    bench.filters.menus["maker"].value = "alba"
    assert passed() == {"lustre", "canvas"}
    bench.filters.years.value = (1934, 1940)
    assert passed() == {"lustre"}
    bench.filters.reset()
    bench.filters.search.value = "bruma"
    assert passed() == {"honeycomb"}


@pytest.mark.parametrize("method", ["signature", "lbp"])
@pytest.mark.parametrize("block", [atlas.BLOCK, 2])
def test_copies_of_a_paper_group_together(folder, method, block, monkeypatch):
    monkeypatch.setattr(atlas, "BLOCK", block)
    monkeypatch.setattr(atlas, "NEIGHBOURS", 3)
    groups = atlas.Atlas.of(tl.Library.build(folder, method)).groups(0.5)
    assert groups.tolist() == [1, 1, 2, 2, 3, 3]


def test_a_failed_step_is_said_and_leaves_no_stale_answer(folder, tmp_path):
    bench = Workbench(folder)
    bench.identify.take_file(folder / "canvas 0.tif")
    assert bench.identify.answer.papers == ["canvas 0.tif", "canvas 1.tif"]
    (tmp_path / "torn.tif").write_bytes((folder / "canvas 0.tif").read_bytes()[:500])
    bench.identify.take_file(tmp_path / "torn.tif")
    assert bench.identify.answer is None and "torn.tif" in bench.identify.status.message.value
    bench.references.load(tmp_path / "nowhere")
    assert bench.references.library is None and "nowhere" in bench.references.status.message.value


def test_an_upload_arrives_in_pieces_and_a_lost_piece_is_said(folder):
    bench, content = Workbench(folder), (folder / "lustre 1.tif").read_bytes()
    upload = {"transfer": 1, "name": "print.TIF", "size": len(content)}
    for offset in (0, 1000):
        bench.identify.upload.receive(
            upload | {"offset": offset}, content[offset : 1000 if not offset else None]
        )
    assert bench.identify.answer.table["name"].iloc[0] == "lustre 1.tif"
    for offset in (0, 2000):
        bench.identify.upload.receive(upload | {"offset": offset}, content[offset : offset + 1000])
    assert bench.identify.answer is None and "a part was lost" in bench.identify.status.message.value


def test_saving_never_replaces_a_file(folder, tmp_path):
    bench = Workbench(folder)
    for _ in range(2):
        bench.references.save(tmp_path)
    assert [len(tl.Library.load(path)) for path in tmp_path.iterdir()] == [6, 6]
