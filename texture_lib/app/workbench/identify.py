"""The tab that takes a photograph of a print and says which references it matches."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np

from texture_lib.app import report
from texture_lib.app.workbench.browser import Browser, is_image
from texture_lib.app.workbench.canvases import RegionPicker
from texture_lib.app.workbench.chart import Chart
from texture_lib.app.workbench.sources import simulated_print
from texture_lib.app.workbench.status import Status
from texture_lib.app.workbench.transfer import Download, Upload
from texture_lib.app.workbench.views import box, button, render, show
from texture_lib.datasets.appendix_b import SAMPLE_COUNT
from texture_lib.library import Answer, Library, Query, pictures

TOP = 5
PREVIEW_SIDE = 900


class IdentifyTab(ipywidgets.VBox):
    def __init__(self, chart: Chart) -> None:
        self.chart, self.status = chart, Status()
        self.library: Library | None = None
        self.query: Query | None = None
        self.answer: Answer | None = None
        self._among = np.ones(0, bool)
        self.upload = Upload(self.put_down, self.take_upload, lambda why: self.status.say(why, "error"))
        self.browser = Browser(is_image, self.take_file)
        samples = [("choose…", 0), *((f"sample {n}", n) for n in range(1, SAMPLE_COUNT + 1))]
        self.samples = ipywidgets.Dropdown(options=samples, description="or a simulated print")
        self.title, self.picker, self.matches = ipywidgets.HTML(), RegionPicker(), ipywidgets.HTML()
        self.scale = ipywidgets.Text(
            description="µm a pixel", placeholder="not known", continuous_update=False
        ).add_class("tl-inline")
        self._photograph = box("column", self.title, self.picker, self.scale)
        self._save = Download("Download the report", self.report)
        self._results = box("results", self.matches, self._save)
        self.samples.observe(self._sample_chosen, "value")
        self.picker.observe(self._adjusted, "region")
        self.scale.observe(self._adjusted, "value")
        ways = box("ways", self.upload, button("Pick a file…", self.browser.bring_up), self.samples)
        pictures_row = box("pair", self._photograph, chart)
        super().__init__([ways, self.browser, self.status, self._results, pictures_row])
        self.put_down()

    def use(self, library: Library | None, demonstration: bool = False) -> None:
        """Change the references. The user's own query stays, and is matched at the next ``narrow``."""
        self.library = library
        show(self.samples, demonstration)
        if self.samples.value:
            self.put_down()
        self._clear()
        self.status.say()

    def narrow(self, among: np.ndarray) -> None:
        self._among = among
        self._match(moved=not self.chart.view.star)

    def take_file(self, path: Path) -> None:
        self._take(lambda: Query.of(path, name=path.name))

    def take_upload(self, path: Path, name: str) -> None:
        def read() -> Query:
            try:
                return Query.of(path, name=name)
            except ValueError as error:  # the user knows nothing of the temporary copy
                raise ValueError(str(error).replace(str(path), name)) from error

        self._take(read)

    def put_down(self, sample: int = 0) -> None:
        """Forget the query, and all that was said of it."""
        self.query = None
        self.samples.value = sample
        self.picker.region, self.picker.picture, self.scale.value = [], "", ""
        self.title.value = render("no_query")
        show(self.picker, False)
        show(self.scale, False)
        self._clear()
        self.status.say()

    def report(self) -> tuple[str, bytes] | None:
        """The name and content of the report on the answer that is on show."""
        if self.library and self.answer:
            with self.status.step("Writing the report…"):
                page = report.report_html(self.library, [self.answer])
                return f"{Path(self.answer.query.name).stem} report.html", page.encode(errors="replace")
        return None

    def _sample_chosen(self, change: dict[str, Any]) -> None:
        if change["new"]:
            self._take(lambda: simulated_print(change["new"]), change["new"])

    def _take(self, read: Callable[[], Query], sample: int = 0) -> None:
        self.put_down(sample)
        with self.status.step("Reading the photograph…"):
            query = read()
            self.title.value = render("query_title", query.name)
            with self.picker.hold_sync():
                self.picker.size = list(query.image.shape[1::-1])
                self.picker.picture = report.embedded(pictures.thumbnail(query.image, PREVIEW_SIDE))
            self.scale.value = str(query.um_per_pixel or "")
            show(self.picker, True)
            show(self.scale, True)
            self.query = query
        self._match()

    def _adjusted(self, _: Any) -> None:
        self._match()

    def _match(self, moved: bool = True) -> None:
        if self.library is None or self.query is None:
            return
        with self.status.step("Comparing with the references…", self._results, self._clear):
            region = tuple(self.picker.region) or None
            query = Query.of(replace(self.query, um_per_pixel=None), self.scale.value, region=region)
            answer = self.library.identify(query, TOP, among=self._among)
            self.matches.value = render("answer", report.section(self.library, answer), len(self.library))
            if moved:  # filters choose the matches, but do not move the star
                everywhere = answer if self._among.all() else self.library.identify(query, TOP)
                self.chart.place_query(everywhere.table.index.to_numpy())
            self.chart.view.best = answer.table.index.tolist()
            self.answer = answer
            show(self._results, True)

    def _clear(self) -> None:
        self.answer, self.matches.value, self.chart.view.best = None, "", []
        self.chart.place_query(np.arange(0))
        show(self._results, False)
