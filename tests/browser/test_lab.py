"""A lesson's slider and the conservator's whole job, with the mouse, in JupyterLab."""

import csv
import re

import numpy as np
import tifffile

from texture_lib.datasets.simulator import PAPERS


def write(path, paper, shape, seed):
    pixels = np.rint(65535 * PAPERS[paper].photograph(shape, seed=seed)).astype(np.uint16)
    tifffile.imwrite(path, pixels, photometric="rgb")
    return path


def download(page, button):
    with page.expect_download() as arrival:
        page.get_by_role("button", name=button).click()
    return arrival.value.path().read_text("utf-8-sig")


def test_a_slider_changes_the_picture(run_notebook, expect):
    page = run_notebook("03_eigentextures")
    handle, picture = page.locator(".noUi-handle").last, page.locator("img.widget-image")
    while not handle.count():  # only the cells in view are drawn
        page.locator(".jp-Notebook .jp-WindowedPanel-outer").hover()
        page.mouse.wheel(0, 900)
        page.wait_for_timeout(300)
    expect(picture).to_have_attribute("src", re.compile("^blob:"))
    before = picture.screenshot()
    handle.drag_to(page.locator(".noUi-base").last, target_position={"x": 15, "y": 2})
    for _ in range(300):
        if picture.screenshot() != before:
            break
        page.wait_for_timeout(100)
    assert picture.screenshot() != before


def test_a_conservator_identifies_a_print(run_notebook, expect, tmp_path):
    folder, rows = tmp_path / "Référence papers", ["File;Label;Maker;Year"]
    folder.mkdir()
    papers = {"lustre": "<b>Alba</b>", "canvas": "Bruma", "honeycomb": "=1+1", "baryta": "Bruma"}
    for number, (paper, maker) in enumerate(papers.items()):
        write(folder / f"{paper}.TIF", paper, (400, 500), seed=0)
        rows.append(f"{paper}.TIF;;{maker};{1930 + 10 * number}")
    write(folder / "honeycomb again.TIF", "honeycomb", (400, 500), seed=5)
    (folder / "metadata.csv").write_text("\n".join([*rows, "honeycomb again.TIF;;;"]), "utf-8-sig")
    unknown = write(tmp_path / "print.tif", "lustre", (1536, 2080), seed=1)
    assert unknown.stat().st_size > 18e6

    page = run_notebook("15_workbench")
    bench, verdict = page.locator(".tl-workbench"), page.locator(".tl-results .tl-verdict")
    expect(bench).to_contain_text("120 images")
    expect(page.locator(".tl-match")).to_have_count(5)

    # Against the demonstration's samples, which bear real brands, the print is not accepted.
    page.locator(".tl-drop input").set_input_files(unknown)
    expect(bench).to_contain_text("All 2080 × 1536 pixels")
    expect(verdict).to_contain_text("the references are simulated")
    expect(page.locator(".tl-cards")).not_to_contain_text("Epson")

    page.get_by_role("button", name="Choose references").click()
    address = page.locator(".tl-address input").first
    address.fill(str(folder))
    address.press("Enter")
    expect(bench).to_contain_text("without those in subfolders: 5")
    page.get_by_role("button", name="Open this folder").click()
    expect(verdict).to_contain_text("match: lustre.TIF")
    expect(bench).to_contain_text("5 images")
    expect(page.locator(".tl-match").first).to_contain_text("<b>Alba</b>")

    photograph = page.locator(".tl-photograph")
    photograph.drag_to(photograph, source_position={"x": 30, "y": 30}, target_position={"x": 230, "y": 200})
    expect(bench).to_contain_text("Selected:")
    expect(page.locator(".tl-stale")).to_have_count(0)
    expect(verdict).to_contain_text("match: lustre.TIF")
    expect(page.locator(".tl-chart:visible")).to_contain_text("★ is the print")

    report = download(page, "Download the report")
    assert "print.tif" in report and "&lt;b&gt;Alba" in report and "<b>Alba" not in report

    page.locator(".tl-filters").get_by_label("Maker").select_option(label="Bruma")
    expect(page.locator(".tl-match")).to_have_count(2)
    expect(verdict).to_contain_text("no convincing match")
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator(".tl-match")).to_have_count(5)

    page.get_by_role("tab", name="Groups").click()
    expect(page.locator(".tl-tally")).to_contain_text("1 group, and 3 images alone")
    groups = list(csv.DictReader(download(page, "Download the groups").splitlines()))
    assert {row["name"] for row in groups if row["texture_group"] == "1"} == {
        "honeycomb.TIF",
        "honeycomb again.TIF",
    }
    assert "'=1+1" in [row["maker"] for row in groups]

    page.get_by_role("button", name="Save as a library").click()
    page.get_by_role("button", name="Save in this folder").click()
    expect(bench).to_contain_text("Saved as")
    page.get_by_role("button", name="Choose references").click()
    page.locator(".tl-list select").first.select_option(label="Référence papers.texlib")
    expect(page.locator(".tl-top")).to_contain_text("Référence papers.texlib")
    expect(verdict).to_contain_text("match: lustre.TIF")
