"""Pictures for the final comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy
from matplotlib.figure import Figure

from texture_lib.datasets.collection import Collection, label_codes
from texture_lib.evaluation.measures import Estimate
from texture_lib.plots.style import COLOURS, figure, literal, show_image, show_matrix

#: Both images behind a cell are cut to this many pixels, so that they show at one zoom.
CROP = 256


def matrix_grid(matrices: Mapping[str, np.ndarray]) -> Figure:
    """Similarity matrices, three to a row."""
    rows = -(-len(matrices) // 3)
    fig, axes = figure(rows, 3, 2.35 * rows, squeeze=False)
    for ax, (name, matrix) in zip(axes.flat, matrices.items(), strict=False):
        show_matrix(ax, matrix, name)
    for ax in axes.flat[len(matrices) :]:
        ax.set_axis_off()
    return fig


def cell_view(images: Collection, matrix: np.ndarray, query: int, reference: int, name: str = "") -> Figure:
    """One cell of a matrix, marked, beside the two images behind it."""
    fig, (ax, *panels) = figure(1, 3, 2.9, width_ratios=[1.05, 1, 1])
    rank = 1 + np.sum(matrix[query] > matrix[query, reference])
    show_matrix(ax, matrix, f"{name}\n{matrix[query, reference]:.3g}, rank {rank} in its row")
    ax.plot(
        reference + 1,
        query + 1,
        "s",
        ms=9,
        mfc="none",
        mec=COLOURS["theory"],
        mew=1.8,
        scalex=False,
        scaley=False,
    )
    for panel, role, i in zip(panels, ("query", "reference"), (query, reference), strict=True):
        show_image(
            panel, images[i][:CROP, :CROP], f"{role}: {images.names[i]}\n{images.labels[i] or 'no group'}"
        )
    return fig


def accuracy_against_time(
    accuracies: Mapping[str, Estimate], seconds: Mapping[str, float], published: pd.DataFrame
) -> Figure:
    """Our accuracies and times beside the published ones. Methods are numbered, since points crowd."""
    fig, (ours, theirs) = figure(1, 2, 4.6, sharey=True)
    if not any(found.queries for found in accuracies.values()):
        ours.set_xlim(min(seconds.values()) / 2, 2 * max(seconds.values()))
        ours.text(0.5, 0.5, "Accuracy needs labels", ha="center", transform=ours.transAxes)
    if published.index.intersection(list(accuracies)).empty:
        theirs.set_xlim(0.01, 100)
    shapes = {"opt-vote": "^", "vote": "s", "": "o"}
    for number, (name, found) in enumerate(accuracies.items(), 1):
        similarity = name.removeprefix("opt-").removeprefix("vote").lstrip("-")
        colours = {"eros": "measured", "pca": "theory", "cosine": "right", "": "highlight"}
        look = {
            "color": COLOURS[colours.get(similarity, "other")],
            "marker": next(shape for prefix, shape in shapes.items() if name.startswith(prefix)),
            "ms": 6,
            "ls": "",
        }
        points = [(ours, seconds[name], 100 * found.value)]
        ours.vlines(seconds[name], 100 * found.low, 100 * found.high, look["color"], lw=1, alpha=0.35)
        if name in published.index:
            points.append(
                (theirs, *published.loc[name, ["published seconds", "published % right"]].astype(float))
            )
        for ax, time, percent in points:
            ax.plot(time, percent, label=f"{number} {literal(name)}" if ax is ours else None, **look)
            ax.annotate(number, (time, percent), (5, 1), textcoords="offset points", fontsize=8)
    ours.set(title="Ours: query left out, with 95 % intervals", ylabel="right group first (%)", ylim=(0, 104))
    theirs.set_title("Published (real paper, the thesis's own computer)")
    for ax in (ours, theirs):
        ax.set(xscale="log", xlabel="time for one query (s)")
    fig.legend(loc="outside upper center", ncols=6, fontsize=8, columnspacing=0.8, handletextpad=0.1)
    return fig


def dendrogram(tree: np.ndarray, labels: Sequence[Any], title: str) -> Figure:
    """A tree of images, with each leaf's known group marked in a row beneath."""
    codes = label_codes(labels)
    names = [literal(name) for name in dict.fromkeys(labels) if name is not None]
    fig, (top, bottom) = figure(2, 1, 4.6, sharex=True, height_ratios=[3, 2])
    drawn = scipy.cluster.hierarchy.dendrogram(tree, no_plot=True)
    # scipy puts leaf k at 10 k + 5.
    lines = np.pad([drawn["icoord"], drawn["dcoord"]], [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
    top.plot((lines[0].ravel() + 5) / 10, lines[1].ravel(), color=COLOURS["measured"], lw=0.9)
    top.set(title=literal(title), ylabel="distance (share of closer pairs)")
    top.set_yscale("function", functions=(lambda y: np.sqrt(np.abs(y)), np.square))
    top.set_ylim(0, None)
    rows = np.where(codes < 0, len(names), codes)[drawn["leaves"]]
    colours = np.where(rows == len(names), COLOURS["context"], COLOURS["measured"])
    bottom.scatter(np.arange(1, len(rows) + 1), rows, s=14, c=colours, marker="s")
    if len(names) <= 15:
        bottom.set_yticks(range(len(names) + 1), [*names, "no group"], fontsize=7.5)
    bottom.set(xlabel="images, in the tree's order", ylabel="known group", ylim=(len(names) + 0.6, -0.6))
    bottom.grid(axis="y", alpha=0.3)
    return fig
