"""Walk through the computer's folders without typing a path."""

import mimetypes
import os
import string
from collections.abc import Callable
from pathlib import Path

import ipywidgets
from natsort import natsorted, ns

from texture_lib.app.workbench.status import Status
from texture_lib.app.workbench.views import box, button, show
from texture_lib.datasets.folders import IMAGE_SUFFIXES


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def may_be_library(path: Path) -> bool:
    """A library may have any name, so only files of a known other kind are hidden."""
    kind = mimetypes.guess_type(path.name)[0] or "zip"
    return not is_image(path) and path.name != "Thumbs.db" and ("zip" in kind or "octet" in kind)


class Browser(ipywidgets.VBox):
    """A list of one folder. A click on a folder enters it; a click on a file that is ``wanted`` picks it."""

    def __init__(
        self,
        wanted: Callable[[Path], bool],
        picked: Callable[[Path], None],
        *controls: ipywidgets.Widget,
    ) -> None:
        self._wanted, self._picked = wanted, picked
        self.folder = Path.home()
        self.address = ipywidgets.Text(continuous_update=False).add_class("tl-address")
        self.list = ipywidgets.Select(rows=9).add_class("tl-list")
        self.status = Status()
        self.address.observe(self._typed, "value")
        self.list.observe(self._clicked, "value")
        way = box(
            "row",
            button("↑ Up", lambda: self.enter(self.folder.parent)),
            button("Home", lambda: self.enter(Path.home())),
            self.address,
        )
        last = box("row", *controls, button("Cancel", self.put_away))
        super().__init__([way, self.list, self.status, last])
        self.add_class("tl-browser")
        self.put_away()

    def bring_up(self) -> None:
        self.enter(self.folder)
        show(self, True)

    def put_away(self) -> None:
        show(self, False)

    def enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as listing:
                found = {Path(each): os.path.isdir(each) for each in listing if each.name[0] not in ".$"}  # noqa: PTH112
        except (OSError, ValueError) as error:
            self.address.value = str(self.folder)
            self.status.say(f"{folder} cannot be opened: {getattr(error, 'strerror', error)}.", "error")
            return
        paths = natsorted(found, key=lambda path: path.name, alg=ns.IGNORECASE)
        options = [(f"📁 {path.name}", path) for path in paths if found[path]]
        if folder == folder.parent:
            options += [(f"📁 {drive}", drive) for drive in _drives() if drive != folder]
        options += [(path.name, path) for path in paths if not found[path] and self._wanted(path)]
        self.folder = folder
        self.list.value = None  # or the new list's first line would count as clicked
        self.list.options = options
        self.address.value = str(folder)
        images = sum(is_image(path) for path in paths if not found[path])
        self.status.say(f"Images here, without those in subfolders: {images:,}", "quiet")

    def _typed(self, change: dict[str, str]) -> None:
        typed = change["new"].strip().strip("\"'")  # Windows copies a path in quotes
        if typed != str(self.folder):
            self._go(self.folder / os.path.expanduser(typed))  # noqa: PTH111  (Path's raises for "~nobody")

    def _clicked(self, change: dict[str, Path | None]) -> None:
        if change["new"] is not None:
            self.list.value = None
            self._go(change["new"])

    def _go(self, path: Path) -> None:
        if os.path.isfile(path):  # noqa: PTH113  (Path's raises where access is denied)
            self.put_away()
            self._picked(path)
        else:
            self.enter(path)


def _drives() -> list[Path]:
    letters = string.ascii_uppercase if os.name == "nt" else ""
    return [Path(f"{letter}:/") for letter in letters if os.path.isdir(f"{letter}:/")]  # noqa: PTH112
