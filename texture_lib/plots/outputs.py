"""A lesson's figures, tables and sentences: shown with what made them, saved, and read back."""

import html
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from texture_lib.files import replacing
from texture_lib.plots.sizes import Size
from texture_lib.plots.style import literal, png
from texture_lib.plots.widgets import Explorer, explore

FIGURES = Path("../figures")  # as seen from a notebook
PUBLISHED = Path("../data/published")
LEADING_NUMBER = r"^([-+]?[\d.]+(?:e[-+]\d+)?)(?:$|[ %])"
PRINT_DPI = 130
CAPTION_HEIGHT = 0.2  # inches


class Outputs:
    """The part of a :class:`Lesson` that shows results. ``source`` names the images that they come from."""

    def __init__(self, source: str, size: Size, simulated: bool) -> None:
        self.source, self.size, self.simulated = source, size, simulated
        self._writes = simulated and size.name == "full" and os.environ.get("TEXTURE_WRITE_FIGURES") == "1"

    def show(self, fig: Figure, name: str | None = None, source: str | None = None) -> None:
        """Show a figure that says what made it.

        Parameters
        ----------
        fig : Figure
        name : str, optional
            Under ``make figures``, it is also saved by this name.
        source : str, optional
            What it was made from, if not from the lesson's images.
        """
        self._caption(fig, source)
        if name and self._writes:
            self.save(png(fig, PRINT_DPI), f"{name}.png")
        _display_png(png(fig))

    def table(self, table: Any, name: str | None = None, source: str | None = None) -> None:
        """Show a table that says what made it.

        Parameters
        ----------
        table : DataFrame or list of dict
        name, source : str, optional
            As for `show`.
        """
        if name:
            self.save_table(table, name, source)
        _display_table(_flat(table), self._made_by(source))

    def save_table(self, table: Any, name: str, source: str | None = None) -> None:
        """Save a table under ``make figures`` without showing it.

        Parameters
        ----------
        table, name, source
            As for `table`.
        """
        stamped = _flat(table).assign(source=self._made_by(source))
        self.save(stamped.to_csv(index=False, lineterminator="\n").encode(), f"{name}.csv")

    def save(self, data: bytes, file_name: str) -> None:
        """Write a file to figures/, but only under ``make figures`` on the simulated samples.

        Parameters
        ----------
        data : bytes
        file_name : str
        """
        if self._writes:
            with replacing(FIGURES / file_name) as file:
                file.write(data)

    def explore(
        self, draw: Callable[..., Figure], run: bool = False, source: str | None = None, **controls: Any
    ) -> Explorer:
        """A widget, as from :func:`explore`, whose picture says what made it.

        Parameters
        ----------
        draw, run, **controls
            As for :func:`explore`.
        source : str, optional
            What it was made from, if not from the lesson's images.
        """
        return explore(lambda **values: self._caption(draw(**values), source), run, **controls)

    def say(self, *sentences: str) -> None:
        """Show a paragraph of Markdown, for sentences that are computed from a result.

        Parameters
        ----------
        *sentences : str
            Joined by spaces.
        """
        text = " ".join(sentences)
        display({"text/markdown": text, "text/plain": text}, raw=True)

    def full_size(self, *names: str) -> None:
        """Show what ``make figures`` saved, unless the lesson is on your own images.

        Parameters
        ----------
        *names : str
            Of figures or tables, without the suffix.
        """
        if self.simulated:
            self.say("*The same at full size, on the simulated samples:*")
        for name in names if self.simulated else ():
            if (picture := FIGURES / f"{name}.png").exists():
                _display_png(picture.read_bytes())
            elif (table := _saved_table(name)) is not None:
                _display_table(table.drop(columns="source"), table["source"].iloc[0])
            else:
                self.say(f"`figures/{name}` is missing: `make figures` writes it.")

    def saved(self, name: str, *index: str) -> pd.DataFrame | None:
        """A full-size table for the text to cite, with "83.3 (58–95)" read as 83.3.

        Parameters
        ----------
        name : str
        *index : str
            The columns that name a row.

        Returns
        -------
        DataFrame or None
            None on your own images, while ``make figures`` runs, and if the table is missing.
        """
        table = _saved_table(name) if self.simulated and not self._writes else None
        if table is None:
            return None
        table = table.drop(columns="source").apply(_leading_numbers)
        return table.set_index(list(index)) if index else table

    def published(self, name: str) -> pd.DataFrame:
        """One of the thesis's own tables, by its first column.

        Parameters
        ----------
        name : str
            A file in data/published, without the suffix.
        """
        return pd.read_csv(PUBLISHED / f"{name}.csv", index_col=0)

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


def _saved_table(name: str) -> pd.DataFrame | None:
    path = FIGURES / f"{name}.csv"
    return pd.read_csv(path, dtype=str, keep_default_na=False) if path.exists() else None


def _leading_numbers(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column.str.replace("−", "-").str.extract(LEADING_NUMBER)[0])
    return numbers if (numbers.notna() == (column != "")).all() else column


def _flat(table: Any) -> pd.DataFrame:
    """A named index becomes a column."""
    table = pd.DataFrame(table)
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
