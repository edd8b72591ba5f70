"""What every notebook starts from: its images, its size, and a way to show results that says both."""

import dataclasses
import html
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from texture_lib.datasets.appendix_b import SAMPLE_COUNT, with_appendix_b
from texture_lib.datasets.folders import load_collection
from texture_lib.datasets.samples import simulated_samples
from texture_lib.methods import Method, named, resolve
from texture_lib.plots.sizes import SIZES
from texture_lib.plots.style import literal, png
from texture_lib.plots.widgets import Explorer, choice, explore

Value = TypeVar("Value")

FIGURES = Path("../figures")  # as seen from a notebook
PRINT_DPI = 130
CAPTION_HEIGHT = 0.2  # inches


class Lesson:
    """A notebook's images and size.

    The images are those in ``folder``, or else in ``TEXTURE_DATA``, or else the simulated samples. The
    size is ``size``, or else ``TEXTURE_SIZE``, or else quick.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, size: str | None = None) -> None:
        size = size or os.environ.get("TEXTURE_SIZE") or "quick"
        if size not in SIZES:
            raise ValueError(f"unknown size {size!r}; choose from {', '.join(SIZES)}")
        self.size = SIZES[size]
        self.folder = find_folder(folder or os.environ.get("TEXTURE_DATA"))
        self.simulated = self.folder is None
        if self.folder is None:
            self.images = simulated_samples(self.size.shape)
            self.source = f"Simulated paper, {self.size.shape[1]} × {self.size.shape[0]} pixels"
        else:
            self.images = with_appendix_b(load_collection(self.folder, labels_from_folders=True))
            self.source = f"Images in {self.folder.name}"
        self._writes = self.simulated and size == "full" and os.environ.get("TEXTURE_WRITE_FIGURES") == "1"

    def __repr__(self) -> str:
        groups = len(set(self.images.labels) - {None})
        return f"{self.source}: {len(self.images)} images, {groups} labelled groups, {self.size.name} size"

    def by_size(self, quick: Value, full: Value) -> Value:
        """Whichever value belongs to this lesson's size."""
        return full if self.size.name == "full" else quick

    def method(self, method: str | Method, **changes: Any) -> Any:
        """A method at this size, with any parameters changed."""
        sized = self.size.fit(resolve(method))
        return dataclasses.replace(sized, **changes) if changes else sized

    def methods(self, methods: Iterable[str | Method] | Mapping[str, str | Method]) -> dict[str, Any]:
        """Several methods at this size, by name."""
        return {name: self.method(method) for name, method in named(methods).items()}

    def sample(self, number: int) -> int:
        """The index of the thesis's sample 1…120; in another folder, of the image as far along."""
        return (number - 1) * len(self.images) // SAMPLE_COUNT

    def pick(self, description: str, number: int = 1) -> Any:
        """A control that chooses an image's index, starting at the thesis's sample ``number``."""
        return choice(description, {name: i for i, name in enumerate(self.images.names)}, self.sample(number))

    def show(self, fig: Figure, name: str | None = None, source: str | None = None) -> None:
        """Show a figure that says what made it. Under ``make figures``, a named one is also saved.

        ``source`` replaces the lesson's images, for a figure that was made from something else.
        """
        self._caption(fig, source)
        if name and self._writes:
            self.save(png(fig, PRINT_DPI), f"{name}.png")
        _display_png(png(fig))

    def table(self, table: pd.DataFrame, name: str | None = None, source: str | None = None) -> None:
        """Show a table. Under ``make figures``, a named one is also saved, saying what made it."""
        if name:
            self.save_table(table, name, source)
        _display_table(_flat(table), self._made_by(source))

    def save_table(self, table: pd.DataFrame, name: str, source: str | None = None) -> None:
        """Save a table under ``make figures`` without showing it."""
        stamped = _flat(table).assign(source=self._made_by(source))
        self.save(stamped.to_csv(index=False, lineterminator="\n").encode(), f"{name}.csv")

    def save(self, data: bytes, file_name: str) -> None:
        """Write a file to figures/, but only under ``make figures`` on the simulated samples."""
        if self._writes:
            FIGURES.mkdir(exist_ok=True)
            (FIGURES / file_name).write_bytes(data)

    def explore(
        self, draw: Callable[..., Figure], run: bool = False, source: str | None = None, **controls: Any
    ) -> Explorer:
        """A widget, as from :func:`explore`, whose picture says what made it."""
        return explore(lambda **values: self._caption(draw(**values), source), run, **controls)

    def full_size(self, name: str) -> None:
        """Show the figure or table that ``make figures`` made from the full-size simulated samples."""
        picture, table = FIGURES / f"{name}.png", FIGURES / f"{name}.csv"
        if picture.exists():
            _display_png(picture.read_bytes())
        elif table.exists():
            saved = pd.read_csv(table, dtype=str, keep_default_na=False)
            _display_table(saved.drop(columns="source"), saved["source"].iloc[0])
        else:
            display(Markdown(f"`figures/{name}` is missing: `make figures` writes it."))

    def _made_by(self, source: str | None) -> str:
        return f"{source or self.source}; {self.size.name} size"

    def _caption(self, fig: Figure, source: str | None) -> Figure:
        width, height = fig.get_size_inches()
        fig.set_size_inches(width, height + CAPTION_HEIGHT)
        share = CAPTION_HEIGHT / (height + CAPTION_HEIGHT)
        if (layout := fig.get_layout_engine()) is not None:
            layout.set(rect=(0, share, 1, 1 - share))  # type: ignore[call-arg]
        text = literal(self._made_by(source))
        fig.text(0.995, share / 2, text, ha="right", va="center", fontsize=7.5, color="#555555")
        return fig


def find_folder(folder: str | os.PathLike[str] | None) -> Path | None:
    """The folder; a relative one may start from the notebooks or from the project, where make is run."""
    if not folder:
        return None
    path = Path(folder).expanduser()
    return (path if path.exists() or not (".." / path).exists() else ".." / path).resolve()


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """A named index becomes a column."""
    return table if table.index.names == [None] else table.reset_index()


def _display_png(data: bytes) -> None:
    display({"image/png": data, "text/plain": "<figure>"}, raw=True)


def _display_table(table: pd.DataFrame, made_by: str) -> None:
    caption = f"<p><small>{html.escape(made_by)}</small></p>"
    page = table.to_html(index=False, na_rep="", border=0) + caption
    # A crowded table would break a number from its interval.
    page = re.sub(r"<td>(?=[\d.]+ \()", '<td style="white-space: nowrap">', page)
    display(
        {"text/html": page, "text/plain": f"{table.to_string(index=False, na_rep='')}\n{made_by}"}, raw=True
    )
