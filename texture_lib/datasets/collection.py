"""A lazy sequence of named images."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from texture_lib.images import read_image

Source = str | os.PathLike[str] | np.ndarray | Callable[[], np.ndarray]


class Collection(Sequence[np.ndarray]):
    """Images that are read only when indexed, with their names, labels (None if unknown) and metadata."""

    def __init__(
        self,
        sources: Iterable[Source],
        names: Iterable[str],
        labels: Iterable[Any] | None = None,
        metadata: pd.DataFrame | None = None,
    ) -> None:
        self.sources = list(sources)
        self.names = list(names)
        self.labels = [None] * len(self.sources) if labels is None else list(labels)
        self.metadata = pd.DataFrame(index=range(len(self.sources))) if metadata is None else metadata

    def __len__(self) -> int:
        return len(self.sources)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.subset(range(len(self))[index])
        source = self.sources[index]
        if isinstance(source, np.ndarray):
            return source
        return source() if callable(source) else read_image(source)

    def subset(self, indices: Iterable[int]) -> "Collection":
        """The images at these positions, still unread."""
        chosen = list(indices)
        return Collection(
            [self.sources[i] for i in chosen],
            [self.names[i] for i in chosen],
            [self.labels[i] for i in chosen],
            self.metadata.iloc[chosen].reset_index(drop=True),
        )


def as_collection(images: Any, labels: Any = None, names: Any = None) -> Collection:
    """A collection, arrays or paths as a collection; ``labels`` and ``names`` replace its own."""
    if not isinstance(images, Collection):
        sources = list(images)
        own = [f"image {i}" if isinstance(s, np.ndarray) else Path(s).name for i, s in enumerate(sources)]
        images = Collection(sources, own)
    return Collection(
        images.sources,
        images.names if names is None else names,
        images.labels if labels is None else labels,
        images.metadata,
    )
