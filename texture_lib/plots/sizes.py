"""The two sizes at which the lessons run. This is the one place where they are chosen."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from texture_lib.datasets.samples import FULL_SHAPE, QUICK_SHAPE
from texture_lib.methods import Method
from texture_lib.methods.thesis import Eigentextures, Voting


@dataclass(frozen=True)
class Size:
    name: str
    shape: tuple[int, int]  #: of a simulated frame
    parameters: dict[str, Any]  #: in place of the thesis's
    combined: dict[str, Any]  #: and for votes that are judged by a similarity

    def fit(self, method: Method) -> Method:
        """One of the thesis's methods at this size; any other method as it is."""
        if not isinstance(method, Eigentextures):
            return method
        combined = isinstance(method, Voting) and method.similarity is not None
        wanted = self.parameters | (self.combined if combined else {})
        # A parameter that the caller has set stays.
        unset = [f.name for f in dataclasses.fields(method) if getattr(method, f.name) == f.default]
        return dataclasses.replace(method, **{name: wanted[name] for name in unset if name in wanted})


SIZES = {
    # Float64 keeps the printed numbers the same on every machine.
    "quick": Size(
        "quick",
        QUICK_SHAPE,
        {"size": 15, "patches": 600, "rank": 20, "votes": 900, "precision": "float64"},
        {"patches_per_vote": 50, "votes": 60, "first_round": 13},
    ),
    "full": Size("full", FULL_SHAPE, {}, {}),
}
