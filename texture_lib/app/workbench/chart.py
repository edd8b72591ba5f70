"""The map of a collection, with the reference that was last clicked on it."""

from typing import Any

import ipywidgets
import numpy as np

from texture_lib.app.workbench.atlas import Atlas
from texture_lib.app.workbench.canvases import MapView
from texture_lib.app.workbench.status import Status
from texture_lib.app.workbench.views import portraits, render
from texture_lib.library import Library


class Chart(ipywidgets.VBox):
    def __init__(self) -> None:
        self.view, self.card, self.status = MapView(), ipywidgets.HTML(), Status()
        self._library: Library | None = None
        self._atlas: Atlas | None = None
        self._ranking = np.arange(0)
        self.view.observe(self._show_chosen, "chosen")
        super().__init__([self.view, self.status, self.card])
        self.add_class("tl-chart")

    def draw(self, library: Library | None, atlas: Atlas | None) -> None:
        self._library, self._atlas = library, atlas
        with self.view.hold_sync():
            self.view.chosen, self.view.groups = -1, []
            self.view.places = atlas.places.round(5).tolist() if atlas else []
            named = zip(library.names, library.labels, strict=True) if library and atlas else ()
            self.view.names = [name if label is None else f"{label} · {name}" for name, label in named]
            self.place_query(self._ranking if library else self._ranking[:0])

    def place_query(self, ranking: np.ndarray) -> None:
        """Put the star among the first of these references; with none, take it away."""
        self._ranking = ranking
        self.view.star = self._atlas.place_of(ranking) if self._atlas and len(ranking) else []

    def _show_chosen(self, change: dict[str, Any]) -> None:
        self.card.value = ""
        if self._library and 0 <= change["new"] < len(self._library):
            with self.status.step(""):
                self.card.value = render("chosen", *portraits(self._library, [change["new"]]).values())
