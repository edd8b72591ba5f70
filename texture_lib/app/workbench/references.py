"""The top of the page: which references are open, and the way to others."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets

from texture_lib.app.workbench import sources
from texture_lib.app.workbench.browser import Browser, may_be_library
from texture_lib.app.workbench.status import Status
from texture_lib.app.workbench.views import box, button, render, show
from texture_lib.datasets.collection import Collection, count_papers
from texture_lib.datasets.folders import load_collection
from texture_lib.datasets.samples import simulated_samples
from texture_lib.library import Library
from texture_lib.methods import METHODS, RECOMMENDED


class References(ipywidgets.VBox):
    """Tells ``changed`` of each library that is opened, and of None as soon as the last one is left."""

    def __init__(self, changed: Callable[[Library | None], None]) -> None:
        self._changed = changed
        self.library: Library | None = None
        #: The open folder or file; None for the simulated samples.
        self.path: Path | None = None
        self.summary, self.status = ipywidgets.HTML(), Status()
        self.subfolders = ipywidgets.Checkbox(description="Each subfolder is one paper", indent=False)
        methods = [(f"{RECOMMENDED} (recommended)", RECOMMENDED)]
        methods += [(name, name) for name in METHODS if name != RECOMMENDED]
        self.method = ipywidgets.Dropdown(options=methods, description="Method").add_class("tl-inline")
        self.browser: Browser = Browser(
            may_be_library,
            self.load,
            button("Open this folder", lambda: self.load(self.browser.folder), button_style="primary"),
            self.subfolders,
            self.method,
            button("Simulated samples", lambda: self.load(None)),
        )
        save_here = button(
            "Save in this folder", lambda: self.save(self.saver.folder), button_style="primary"
        )
        self.saver: Browser = Browser(lambda _: False, lambda _: None, save_here)
        choose = button("Choose references…", lambda: self._bring_up(self.browser), button_style="primary")
        self._save = button("Save as a library…", lambda: self._bring_up(self.saver))
        super().__init__(
            [box("top", self.summary, self._save, choose), self.browser, self.saver, self.status]
        )

    def load(self, path: Path | None) -> None:
        """Open a folder, a saved library, or with None the simulated samples."""
        self.browser.put_away()
        self.saver.put_away()
        self.path = path
        self._forget()
        self._changed(None)
        with self.status.step("Opening the references…", clear=self._forget):
            library = self._read(path)
            self._tell(library, library.recipe["name"], library.left_out, int(library.simulated.sum()))
            self.library = library
            show(self._save, path is not None and path.is_dir())
        if self.library is not None:
            self._changed(self.library)

    def save(self, folder: Path) -> None:
        self.saver.put_away()
        saved = None
        if self.library and self.path:
            with self.status.step("Saving the library…"):
                saved = sources.save_beside_others(self.library, folder, self.path.name or "references")
        if saved:
            self.status.say(f"Saved as {saved}. It opens without the photographs.")

    def _read(self, path: Path | None) -> Library:
        if path is not None and not path.exists():
            raise FileNotFoundError(f"{path}: there is no such folder or saved library")
        if path is not None and not path.is_dir():
            return sources.saved_library(path)
        collection = simulated_samples() if path is None else load_collection(path, self.subfolders.value)
        self._tell(collection, self.method.value, {}, len(collection) * (path is None))
        self.status.say("Describing each photograph's texture…", "busy")
        if path is None:
            return Library.build(collection, self.method.value)
        return sources.folder_library(collection, path, self.method.value)

    def _tell(
        self, found: Collection | Library, method: str, left_out: dict[str, str], simulated: int
    ) -> None:
        counts = len(found), count_papers(found.labels), found.labels.count(None), simulated
        where = self.path and (self.path.name or str(self.path))
        self.summary.value = render("references", where, method, left_out, *counts)

    def _forget(self) -> None:
        self.library, self.summary.value = None, render("no_references")
        show(self._save, False)

    def _bring_up(self, browser: Browser) -> None:
        (self.saver if browser is self.browser else self.browser).put_away()
        if self.path is not None and self.path.parent.is_dir():
            browser.folder = self.path.parent
        browser.bring_up()
