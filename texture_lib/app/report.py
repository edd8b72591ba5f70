"""One self-contained page that says what was compared, what was found, and what that proves."""

import base64
import datetime
import os
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

import texture_lib
from texture_lib.app.export import write_result
from texture_lib.library import Answer, Library, answers, pictures


def report_html(library: Library, found: Iterable[Answer]) -> str:
    """The report on these answers, which come from ``library.identify``."""
    return page(library, [section(library, answer) for answer in found])


def write_report(library: Library, found: Iterable[Answer], path: str | os.PathLike[str]) -> None:
    """Save ``report_html``."""
    write_page(report_html(library, found), path)


def write_page(html: str, path: str | os.PathLike[str]) -> None:
    write_result(html.encode("utf-8", errors="replace"), path)


def page(library: Library, sections: Iterable[dict[str, Any]], failures: Iterable[str] = ()) -> str:
    """The page around the queries' sections; ``failures`` say which queries could not be matched, and why."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files("texture_lib.app").joinpath("report.html").read_text("utf-8"))
    return template.render(
        library=library,
        sections=list(sections),
        failures=list(failures),
        verdicts=answers,
        crop_side=pictures.CROP_SIDE,
        version=texture_lib.__version__,
        date=datetime.date.today().isoformat(),
    )


def section(library: Library, answer: Answer) -> dict[str, Any]:
    """What the page shows of one query. It holds small pictures only, so many can be kept."""
    query, table = answer.query, answer.table
    matches = []
    for position, entry, row in zip(
        table.index, library.entries(table.index), table.to_dict("records"), strict=True
    ):
        disguised = library.simulated[position] and not query.simulated
        shown = {
            "name": row["name"],
            "label": row["label"],
            "metadata": {k: v for k, v in row.items() if k not in answers.RESULT_COLUMNS and str(v)},
        }
        if disguised:  # its brand must not appear beside a real print
            shown = {"name": f"simulated sample {position + 1}", "label": None, "metadata": {}}
        matches.append(
            {
                **shown,
                "score": row["score"],
                "confidence": None if pd.isna(row["confidence"]) else row["confidence"],
                "accepted": bool(row["accepted"]),
                "facts": entry.facts,
                "thumbnail": embedded(entry.thumbnail),
                "crop": embedded(entry.crop),
            }
        )
    return {
        "query": replace(query, image=query.image[:0].copy()),
        "shape": query.image.shape,
        "compared_shape": answer.compared.shape,
        "thumbnail": embedded(pictures.thumbnail(query.image, 320)),
        "crop": embedded(pictures.crop(answer.compared)),
        "matches": matches,
        **{
            key: getattr(answer, key)
            for key in ("verdict", "summary", "warnings", "scale_verified", "searched")
        },
    }


def embedded(jpeg: bytes) -> str:
    """A JPEG as the source of a picture in a page."""
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
