"""From scores to an answer: the ranking, what is accepted, and the verdict in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from texture_lib.library.query import Query

ACCEPT_FROM = 0.5
MATCH, TIE, NO_MATCH = "match", "tie", "no convincing match"
UNCALIBRATED, DEMONSTRATION = "ranking only", "no convincing match (the references are simulated)"
RESULT_COLUMNS = ("query", "rank", "name", "label", "score", "confidence", "accepted", "verdict", "warnings")


@dataclass(frozen=True, eq=False)
class Answer:
    """All that a library says about one query."""

    query: Query
    #: The region as it was compared, at the references' scale.
    compared: np.ndarray
    #: The best references; its index is their position in the library.
    table: pd.DataFrame
    verdict: str
    #: The accepted papers, best first, by label or else by file name; also those past the table's end.
    papers: list[str]
    warnings: list[str]
    #: Whether the scale of the query and of every reference in the table is known.
    scale_verified: bool
    #: How many references were ranked.
    searched: int

    @property
    def summary(self) -> str:
        """The verdict as a sentence."""
        if self.verdict == MATCH:
            return f"match: {self.papers[0]}"
        if self.verdict == TIE:
            return f"tie: the texture does not tell apart {', '.join(self.papers[:-1])} and {self.papers[-1]}"
        if self.verdict == UNCALIBRATED:
            return (
                "ranking only: no confidence can be given here, so the closest paper may not be the same one"
            )
        return self.verdict


def accepted_papers(accepted: Sequence[int], names: Sequence[str], labels: Sequence[Any]) -> list[str]:
    """Each paper among the accepted references, once; a reference without a label is a paper of its own."""
    papers = {(labels[i], i if labels[i] is None else None): i for i in accepted}
    return [names[i] if labels[i] is None else str(labels[i]) for i in papers.values()]


def verdict_on(papers: Sequence[str], calibrated: bool, demonstration: bool) -> str:
    """One of the five verdicts."""
    if papers:
        return MATCH if len(papers) == 1 else TIE
    if demonstration:
        return DEMONSTRATION
    return NO_MATCH if calibrated else UNCALIBRATED


def with_metadata(results: pd.DataFrame, metadata: pd.DataFrame) -> pd.DataFrame:
    """The results beside their references' metadata; a column named like a result is renamed."""
    rows = metadata.iloc[results.index].drop(columns=["file", "label"], errors="ignore")
    taken = {*RESULT_COLUMNS, *rows.columns}
    for column in set(rows.columns) & set(RESULT_COLUMNS):
        free = column
        while free in taken:
            free = f"metadata_{free}"
        rows = rows.rename(columns={column: free})
    return results.join(rows.set_axis(results.index))
