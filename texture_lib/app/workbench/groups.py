"""The tab that shows which prints group together."""

from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from texture_lib.app.export import csv_bytes
from texture_lib.app.workbench.atlas import Atlas, compares_references, groups_table
from texture_lib.app.workbench.chart import Chart
from texture_lib.app.workbench.status import Status
from texture_lib.app.workbench.transfer import Download
from texture_lib.app.workbench.views import box, button, portraits, render, show
from texture_lib.library import Library
from texture_lib.library.answers import ACCEPT_FROM

CONFIDENCES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.35, ACCEPT_FROM, 0.65, 0.8, 0.9, 0.95, 0.98, 0.99)
ROWS_A_PAGE, PICTURES_A_ROW = 5, 10


class GroupsTab(ipywidgets.VBox):
    def __init__(self, chart: Chart) -> None:
        self.chart, self.status = chart, Status()
        self.library: Library | None = None
        self.atlas: Atlas | None = None
        self.groups, self._among, self._page = np.zeros(0, int), np.ones(0, bool), 0
        self.confidence = ipywidgets.SelectionSlider(
            options=[(f"{each:.0%}", each) for each in CONFIDENCES],
            value=ACCEPT_FROM,
            description="Looser ↔ tighter",
            continuous_update=False,
        )
        self.summary, self.rows, self._folio = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.HTML()
        self.previous = button("← Previous", lambda: self._turn(self._page - 1))
        self.next = button("Next →", lambda: self._turn(self._page + 1))
        self.confidence.observe(self._regroup, "value")
        side = box("column", self.summary, self.confidence, Download("Download the groups", self.export))
        pages = box("row", self.previous, self._folio, self.next)
        self._results = box("column", box("pair", side, chart), pages, self.rows)
        super().__init__([self.status, self._results])
        self._clear()

    def use(self, library: Library | None, atlas: Atlas | None) -> None:
        """Change the references. Their groups are shown at the next ``narrow``."""
        self.library, self.atlas = library, atlas
        self._clear()
        self.status.say()

    def narrow(self, among: np.ndarray) -> None:
        self._among = among
        self._regroup()

    def export(self) -> tuple[str, bytes] | None:
        """The name and content of a spreadsheet of the groups that are on show."""
        if self.library and len(self.groups):
            with self.status.step("Writing the groups…"):
                table = groups_table(self.library, self.groups, self._among)
                return f"groups at {self.confidence.value * 100:.0f} percent.csv", csv_bytes(table)
        return None

    def _regroup(self, _: Any = None) -> None:
        if self.atlas is not None:
            self.groups = self.atlas.groups(self.confidence.value)
            self.chart.view.groups = self.groups.tolist()
            self._turn(0)

    def _turn(self, page: int) -> None:
        if self.library is None or not len(self.groups):
            return
        with self.status.step("", self.rows, self._clear):
            rows = self._rows()
            pages = max(1, -(-len(rows) // ROWS_A_PAGE))
            self._page = page = min(max(page, 0), pages - 1)
            on_page = rows[page * ROWS_A_PAGE : (page + 1) * ROWS_A_PAGE]
            pictured = portraits(self.library, [i for _, row in on_page for i in row[:PICTURES_A_ROW]])
            self.rows.value = render("groups", on_page, pictured, self.library, np.bincount(self.groups))
            shown = self.groups[self._among]
            self.summary.value = render(
                "groups_summary",
                groups=len(set(shown) - {0}),
                alone=int((shown == 0).sum()),
                confidence=self.confidence.label,
                borrowed=not compares_references(self.library.method),
            )
            self._folio.value = f"Page {page + 1:,} of {pages:,}"
            self.previous.disabled, self.next.disabled = page == 0, page == pages - 1
            show(self._results, True)

    def _rows(self) -> list[tuple[int, list[int]]]:
        """Each group with those members that pass the filters; then the lone images, as group 0."""
        positions = np.flatnonzero(self._among)
        members = pd.Series(positions).groupby(self.groups[positions]).indices
        rows = {int(group): positions[where].tolist() for group, where in sorted(members.items())}
        alone = rows.pop(0, [])
        starts = range(0, len(alone), PICTURES_A_ROW)
        return [*rows.items(), *((0, alone[start : start + PICTURES_A_ROW]) for start in starts)]

    def _clear(self) -> None:
        self.groups, self.summary.value, self.rows.value = self.groups[:0], "", ""
        show(self._results, False)
