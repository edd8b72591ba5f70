"""Where each reference lies on a map, and which references group together, from the library alone."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from texture_lib.datasets.collection import Collection
from texture_lib.library import Library, steps
from texture_lib.library.answers import with_metadata
from texture_lib.library.describing import describe_all
from texture_lib.methods import resolve

BLOCK = 2500  # all pairs are compared only among this many references, which bounds time and memory
NEIGHBOURS = 30


@dataclass(frozen=True)
class Atlas:
    #: (M, 2), the two principal axes of the references' vectors.
    places: np.ndarray
    #: Positions of references, with the average linkage of their chances of being different papers.
    trees: list[tuple[np.ndarray, np.ndarray]]

    @classmethod
    def of(cls, library: Library) -> "Atlas":
        """A method that cannot compare its own references leaves that to the recommended one."""
        method: Any = library.method
        if compares_references(method):
            model = library.model
        else:
            method = resolve(None)
            descriptions, _ = describe_all(_kept_crops(library), method, library.seed)
            model = steps.fit(method, descriptions, [None] * len(library), library.seed)
        points = method.points(model)
        points = points - points.mean(axis=0)
        trees = []
        for block in _blocks(points):
            if len(block) > 1:
                simulated = library.simulated[block]
                chances = method.same_paper(model, block) * (simulated[:, None] == simulated)
                apart = scipy.spatial.distance.squareform(1 - (chances + chances.T) / 2, checks=False)
                trees.append((block, scipy.cluster.hierarchy.linkage(apart.clip(0, 1), "average")))
        return cls(_principal_plane(points), trees)

    def groups(self, confidence: float) -> np.ndarray:
        """Each reference's group, from 1 for the largest; 0 for one that stands alone.

        Two groups join while their pairs' mean chance of being one paper is at least ``confidence``.
        """
        found = -1 - np.arange(len(self.places))
        for block, tree in self.trees:
            found[block] = found.max() + scipy.cluster.hierarchy.fcluster(tree, 1 - confidence, "distance")
        found = pd.factorize(found)[0]
        sizes = np.bincount(found)
        by_size = np.argsort(np.argsort(-sizes, kind="stable")) + 1
        return np.where(sizes > 1, by_size, 0)[found]

    def place_of(self, ranking: np.ndarray) -> list[float]:
        """A query's place: among its closest references, each counting half as much as the one before."""
        closest = ranking[:5]
        return np.average(self.places[closest], axis=0, weights=0.5 ** np.arange(len(closest))).tolist()


def compares_references(method: Any) -> bool:
    """Whether a method gives a vector for each reference, and the chance that two are one paper."""
    return hasattr(method, "points") and hasattr(method, "same_paper")


def groups_table(library: Library, groups: np.ndarray, among: np.ndarray) -> pd.DataFrame:
    """One row for each reference that ``among`` marks, group by group; a lone image has a number too."""
    alone = groups == 0
    numbers = np.where(alone, groups.max() + alone.cumsum(), groups)
    table = pd.DataFrame({"name": library.names, "label": pd.Series(library.labels, dtype=object)})
    table = with_metadata(table, library.metadata)
    ours = pd.DataFrame({"texture_group": numbers, "images_in_group": np.bincount(numbers)[numbers]})
    return ours.join(table, rsuffix="_in_metadata")[among].sort_values("texture_group", kind="stable")


def _kept_crops(library: Library) -> Collection:
    import imageio.v3 as iio

    crops = [entry.crop for entry in library.shelf(library.facts)]
    return Collection([lambda jpeg=jpeg: iio.imread(io.BytesIO(jpeg)) for jpeg in crops], library.names)  # type: ignore[misc]


def _principal_plane(points: np.ndarray) -> np.ndarray:
    axes = np.linalg.eigh((points.T @ points).astype(float))[1][:, :-3:-1]
    places = points @ axes
    return places * np.where((places**3).sum(axis=0) < 0, -1, 1)  # an axis's sign is otherwise arbitrary


def _blocks(points: np.ndarray) -> list[np.ndarray]:
    """Sets of at most ``BLOCK`` references, made by joining neighbours, the nearest first."""
    count = len(points)
    if count <= BLOCK:
        return [np.arange(count)]
    links = scipy.sparse.csgraph.minimum_spanning_tree(_neighbours(points)).tocoo()
    sets = scipy.cluster.hierarchy.DisjointSet(range(count))
    for link in np.argsort(links.data, kind="stable"):
        first, second = int(links.row[link]), int(links.col[link])
        if sets.subset_size(first) + sets.subset_size(second) <= BLOCK:
            sets.merge(first, second)
    return [np.array(sorted(each)) for each in sets.subsets()]


def _neighbours(points: np.ndarray) -> Any:
    """A sparse graph of each point's nearest, weighted by 1 + squared distance, since 0 would be no link."""
    lengths = (points**2).sum(axis=1)
    columns, weights = [], []
    for start in range(0, len(points), 500):
        rows = slice(start, start + 500)
        squared = lengths[rows, None] + lengths - 2 * points[rows] @ points.T
        columns.append(np.argpartition(squared, NEIGHBOURS)[:, :NEIGHBOURS].copy())
        weights.append(1 + np.take_along_axis(squared, columns[-1], axis=1).clip(0))
    starts = np.arange(len(points) + 1) * NEIGHBOURS
    graph = (np.vstack(weights).ravel(), np.vstack(columns).ravel().astype(np.int32), starts.astype(np.int32))
    return scipy.sparse.csr_array(graph, shape=(len(points),) * 2)
