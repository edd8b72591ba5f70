"""A query beside its best matches."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from texture_lib.plots.style import show_images

LARGEST_SIDE = 300  # pixels; more would not be seen in a panel


def best_matches(
    query: np.ndarray, found: pd.DataFrame, references: Sequence[np.ndarray], names: Sequence[str]
) -> Figure:
    """The query and the references in a table from ``Library.match``, cut to one size to show at one zoom."""
    images = [query, *(references[names.index(name)] for name in found["name"])]
    side = min(LARGEST_SIDE, *(min(image.shape[:2]) for image in images))
    places = enumerate(zip(found["name"], found["score"], strict=True), 1)
    titles = ["the unknown", *(f"{rank}. {name}\nscore {score:.3g}" for rank, (name, score) in places)]
    return show_images([image[:side, :side] for image in images], titles)
