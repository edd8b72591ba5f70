"""The parts of the page that are plain HTML. Whatever goes into them is escaped, so text stays text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets
import jinja2

from texture_lib.app.report import embedded
from texture_lib.library import Library, answers, pictures

STATIC = Path(__file__).with_name("static")


def render(view: str, *arguments: Any, **options: Any) -> str:
    """One of the macros in static/views.html."""
    return str(getattr(_macros(), view)(*arguments, **options))


def portraits(library: Library, positions: Sequence[int]) -> dict[int, dict[str, Any]]:
    """What the page shows of these references, by position."""
    metadata = library.metadata.drop(columns=["file", "label"], errors="ignore")
    return {
        position: {
            "name": library.names[position],
            "label": library.labels[position],
            "metadata": {name: cell for name, cell in metadata.iloc[position].items() if str(cell)},
            "crop": embedded(entry.crop),
            "facts": entry.facts,
        }
        for position, entry in zip(positions, library.entries(positions), strict=True)
    }


def box(style: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    """Widgets laid out by a class of static/workbench.css."""
    return ipywidgets.Box(children).add_class(f"tl-{style}")


def button(description: str, action: Any, **options: Any) -> ipywidgets.Button:
    made = ipywidgets.Button(description=description, **options)
    made.on_click(lambda _: action())
    return made


def show(widget: ipywidgets.Widget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(STATIC), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("views.html").make_module(
        {"verdicts": answers, "crop_side": pictures.CROP_SIDE}
    )
