"""Pictures of how the signature works (lesson 14)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from texture_lib.methods.signature.filters import ANGLES, BANDS, SIDE, filter_bank
from texture_lib.plots.style import COLOURS, figure, literal, show_image


def filters() -> Figure:
    """Some of the filter bank: a line and an edge at each wavelength, the spots, and a dot of each ring."""
    bank, waves = filter_bank().reshape(-1, SIDE, SIDE), BANDS * ANGLES
    shown = {"line": [0, 7, 14], "edge": [waves, waves + 7, waves + 14]}
    shown |= {"spot": [2 * waves + k for k in range(3)], "dot": [2 * waves + 3 + 9 * k for k in range(3)]}
    fig, axes = figure(1, 12, 1.1)
    tiles = [(name, bank[row]) for name, rows in shown.items() for row in rows]
    for ax, (name, tile) in zip(axes, tiles, strict=True):
        show_image(ax, 0.5 + 0.5 * tile / np.abs(tile).max(), name, stretch=False)
    return fig


def before_and_after(clouds: np.ndarray, whitening: np.ndarray, labels: Sequence[str]) -> Figure:
    """Two statistics of several photographs of a few papers, (papers, photographs, 2), plain and whitened."""
    fig, axes = figure(1, 2, 3.4)
    for ax, points in zip(axes, (clouds, clouds @ whitening), strict=True):
        for cloud in points:
            ax.plot(*cloud.T, "o", ms=4)
        ax.set_aspect("equal", "datalim")
    axes[0].set(title="As measured: one colour a paper", xlabel=labels[0], ylabel=labels[1])
    axes[1].set(title="Whitened", xlabel="first whitened coordinate", ylabel="second whitened coordinate")
    return fig


def ranking(query: np.ndarray, found: pd.DataFrame, truth: str) -> Figure:
    """A query beside its best scores and their confidences, with its true paper in green."""
    fig, (picture, bars) = figure(1, 2, 2.7, width_ratios=[1, 2])
    show_image(picture, query[:256, :256], "the query")
    colours = [COLOURS["right" if name == truth else "measured"] for name in found["name"]]
    drawn = bars.barh([literal(name) for name in found["name"]], found["score"], color=colours)
    bars.bar_label(drawn, [f" confidence {each:.0%}" for each in found["confidence"]])
    bars.set(
        title=literal(found["verdict"].iloc[0]),
        xlabel="score (green is the true paper)",
        xlim=(0, 1.3),
        ylim=(len(found) - 0.5, -0.5),
    )
    bars.xaxis.set_major_locator(MaxNLocator(7))
    return fig
