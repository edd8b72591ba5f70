"""Pictures for the final comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from texture_lib.datasets.collection import Collection, label_codes
from texture_lib.evaluation.measures import Estimate
from texture_lib.plots.style import COLOURS, beside_pair, figure, grid, literal, show_matrix


def matrix_grid(matrices: Mapping[str, np.ndarray]) -> Figure:
    """Similarity matrices, three to a row."""
    fig, axes = grid(len(matrices), 3, 2.35)
    for ax, (name, matrix) in zip(axes, matrices.items(), strict=True):
        show_matrix(ax, matrix, name)
    return fig


def cell_view(images: Collection, matrix: np.ndarray, query: int, reference: int, name: str = "") -> Figure:
    """One cell of a matrix, marked, beside the two images behind it."""
    roles = {"query": query, "reference": reference}
    titles = [f"{role}: {images.names[i]}\n{images.labels[i] or 'no group'}" for role, i in roles.items()]
    fig, ax = beside_pair([images[query], images[reference]], titles, 1.05)
    rank = 1 + np.sum(matrix[query] > matrix[query, reference])
    show_matrix(ax, matrix, f"{name}\n{matrix[query, reference]:.3g}, rank {rank} in its row")
    ax.autoscale(False)
    ax.plot(reference + 1, query + 1, "s", ms=9, mfc="none", mec=COLOURS["theory"], mew=1.8)
    return fig


def accuracy_against_time(
    accuracies: Mapping[str, Estimate], seconds: Mapping[str, float], published: pd.DataFrame
) -> Figure:
    """Our accuracies and times beside any published ones. Methods are numbered, since points crowd."""
    published = published[published.index.isin(list(accuracies))]
    fig, axes = figure(1, 1 if published.empty else 2, 4.6, sharey=True, squeeze=False)
    ours, theirs = axes[0, 0], axes[0, -1]
    if not any(found.queries for found in accuracies.values()):
        ours.set_xlim(min(seconds.values()) / 2, 2 * max(seconds.values()))
        ours.text(0.5, 0.5, "Accuracy needs labels", ha="center", transform=ours.transAxes)
    numbered: dict[Axes, dict[int, tuple[float, float]]] = {ours: {}, theirs: {}}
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
            if np.isfinite(percent):
                numbered[ax][number] = time, percent
    theirs.set_title("Published (real paper, the thesis's own computer)")
    ours.set(title="Query left out, with 95 % intervals", ylabel="right group first (%)", ylim=(0, 104))
    for ax in axes[0]:
        ax.set(xscale="log", xlabel="time for one query (s)")
        # At least two powers of ten are labelled, and nothing between them, where labels would overlap.
        low, high = ax.get_xlim()
        ax.set_xlim(min(low, high / 100), high)
        ax.tick_params(axis="x", which="minor", labelbottom=False)
        _number_points(ax, numbered[ax])
    fig.legend(loc="outside upper center", ncols=6, fontsize=8, columnspacing=0.8, handletextpad=0.1)
    return fig


def _number_points(ax: Axes, points: Mapping[int, tuple[float, float]]) -> None:
    """Each number goes on that side of its point which is farthest from the other points and numbers."""
    sides = 9 * np.exp(2j * np.pi * np.arange(8) / 8)  # as x + iy, in typographic points
    taken = [complex(*ax.transData.transform(each)) * 72 / ax.figure.dpi for each in points.values()]
    for i, (number, point) in enumerate(points.items()):
        room = np.abs(np.subtract.outer(taken[i] + sides, np.delete(taken, i))).min(axis=1, initial=20)
        side = sides[room.argmax()]
        taken.append(taken[i] + side)
        offset = side.real, side.imag
        ax.annotate(str(number), point, offset, textcoords="offset points", ha="center", va="center", size=8)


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
