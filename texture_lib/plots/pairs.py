"""A similarity matrix, and the two photographs behind one of its cells (lesson 09)."""

import numpy as np
from matplotlib.figure import Figure

from texture_lib.datasets.collection import Collection
from texture_lib.plots.eigentextures import CLOSE_UP
from texture_lib.plots.style import COLOURS, figure, show_image, show_matrix


def inspect_pair(images: Collection, matrix: np.ndarray, title: str, query: int, reference: int) -> Figure:
    """The cell ringed in its matrix, with its place among the query's other references."""
    fig, (cells, left, right) = figure(1, 3, 3, width_ratios=[1.3, 1, 1])
    show_matrix(cells, matrix, title)
    cells.plot(
        reference + 1, query + 1, "o", color=COLOURS["highlight"], fillstyle="none", markersize=11, mew=2
    )
    score, others = matrix[query, reference], np.delete(matrix[query], query)
    place = f"score {score:.4g}, place {1 + np.sum(others > score)} of {len(others)}"
    notes = "query", "the query itself, left out" if query == reference else place
    for ax, i, note in zip((left, right), (query, reference), notes, strict=True):
        show_image(
            ax, images[i][:CLOSE_UP, :CLOSE_UP], f"{note}\n{images.names[i]}\n{images.labels[i] or ''}"
        )
    return fig
