"""From a query to an answer: the ranking, what is accepted, and the verdict in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from texture_lib.datasets.collection import rows_table
from texture_lib.library import causes, pictures
from texture_lib.library.entries import Reference, roughness_if_any
from texture_lib.methods.fitted import Fitted, ranking
from texture_lib.parallel import side_by_side
from texture_lib.photographs.comparable import Comparable
from texture_lib.photographs.photograph import Photograph

ACCEPT_FROM = 0.5
MATCH, TIE, NO_MATCH = "match", "tie", "no convincing match"
UNCALIBRATED, DEMONSTRATION = "ranking only", "no convincing match (the references are simulated)"
RESULT_COLUMNS = (
    *("query", "rank", "name", "label", "score", "confidence", "accepted", "verdict", "warnings"),
    *("cause", "roughness"),
)
PREVIEW_SIDE = 320


class Compared(NamedTuple):
    """What a report shows of one photograph of a print."""

    photograph: Photograph
    shape: tuple[int, ...]  #: of the whole frame
    compared_shape: tuple[int, ...]  #: of the part that was compared, at the references' scale
    preview: bytes  #: a JPEG of the whole frame
    crop: bytes  #: a JPEG of the middle of that part
    left_out: np.ndarray | None  #: marks what is not texture, on a small copy of the whole frame
    um_per_pixel: float | None
    scale_source: str
    checksum: str
    roughness: float | None

    @classmethod
    def of(cls, seen: Comparable) -> Compared:
        roughness, preview, crop = side_by_side(
            lambda: roughness_if_any(seen),
            lambda: pictures.thumbnail(seen.decoded, PREVIEW_SIDE),
            lambda: pictures.crop(seen),
        )
        return cls(
            seen.photograph,
            shape=seen.decoded.stored.shape,
            compared_shape=seen.pixels.shape,
            preview=preview,
            crop=crop,
            left_out=pictures.left_out(seen, PREVIEW_SIDE),
            um_per_pixel=seen.photograph.scale,
            scale_source=seen.photograph.scale_source,
            checksum=seen.photograph.checksum,
            roughness=roughness,
        )


@dataclass(frozen=True, eq=False)
class Answer:
    """All that a library says about one print.

    Attributes
    ----------
    table : DataFrame
        The best references, as from :meth:`Library.match`; its index is their position in the library.
    verdict : str
        ``match``, ``tie``, ``no convincing match``, or ``ranking only`` for a method with no confidence.
    papers : list of str
        The accepted papers, best first, by label or else by file name; also those past the table's end.
    cause : str
        The likely cause of a refusal, and what to try; empty otherwise.
    warnings : list of str
        What is wrong with the photographs.
    scale_verified : bool
        Whether the scale of the photographs and of every reference in the table is known.
    searched : int
        How many references were ranked.
    prints : list of Compared
        Each photograph's small pictures, clean area, scale and roughness.
    """

    table: pd.DataFrame
    verdict: str
    papers: list[str]
    cause: str
    warnings: list[str]
    scale_verified: bool
    searched: int
    prints: Sequence[Compared] = ()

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
        return f"{self.verdict}: {self.cause}" if self.cause else self.verdict


def answer(
    fitted: Fitted,
    references: Sequence[Reference],
    seen: Sequence[Comparable],
    allowed: np.ndarray,
    barred: np.ndarray,
    top: int | None,
    warnings: list[list[str]],
) -> Answer:
    """The answer on one print's photographs, among the ``allowed`` references; the ``barred`` never match."""

    def accepted_by(confidences: np.ndarray | None, order: np.ndarray) -> list[str]:
        accepted = order[:0] if confidences is None else order[(confidences >= ACCEPT_FROM)[order]]
        return _papers([references[i] for i in accepted[~barred[accepted]]])

    found, *alone = fitted.assess(*seen)
    everyone = ranking(found.scores, fitted.seed)
    order = everyone[allowed[everyone]]
    confidences, papers, cause = found.confidences, accepted_by(found.confidences, order), ""
    said = [
        f"{each.photograph.name}: {warning}" if len(seen) > 1 else warning
        for each, own in zip(seen, warnings, strict=True)
        for warning in own
    ]
    if alone and confidences is not None:
        named = [accepted_by(each.confidences, order) for each in alone]
        firsts = [_papers([references[order[each.scores[order].argmax()]]])[0] for each in alone]
        if any(own and first not in own for own in named for first in firsts) or any(named) != all(named):
            said.append(causes.disagreement(seen, named))
            if not set.intersection(*(set(own) for own in named if own)):  # no paper may win by an average
                confidences, papers = np.zeros(len(references)), []
            cause = "" if papers else said[-1]

    if papers:
        verdict = MATCH if len(papers) == 1 else TIE
    elif barred[order[0]]:
        verdict = DEMONSTRATION
    elif confidences is None:
        verdict = UNCALIBRATED
    else:
        verdict = NO_MATCH
        if not cause and accepted_by(confidences, everyone):
            cause = causes.FILTERED
        sharpness = references[order[0]].record.sharpness
        cause = cause or causes.likely_cause(
            fitted, seen[0], found, order[0], sharpness, warnings[0], ACCEPT_FROM
        )

    shown = order[:top]
    rows = [references[i] for i in shown]
    confidence = np.nan if confidences is None else np.where(barred, 0.0, confidences)[shown]
    results = {
        "name": [each.name for each in rows],
        "label": pd.Series([each.label for each in rows], index=shown, dtype=object),
        "score": found.scores[shown],
        "confidence": confidence,
        "accepted": None if confidences is None else confidence >= ACCEPT_FROM,
        "verdict": verdict,
        "warnings": "; ".join(said),
        "cause": cause,
        "roughness": np.array([each.record.roughness for each in rows], float),
    }
    table = with_metadata(pd.DataFrame(results, index=shown), rows_table([each.metadata for each in rows]))
    scales = [*(each.photograph.scale for each in seen), *(each.record.um_per_pixel for each in rows)]
    return Answer(
        table, verdict, papers, cause, said, all([fitted.sampling.um_per_pixel, *scales]), len(order)
    )


def with_metadata(results: pd.DataFrame, metadata: pd.DataFrame) -> pd.DataFrame:
    """The results beside as many rows of metadata; a column named like a result is renamed."""
    rows = metadata.drop(columns=["file", "label"], errors="ignore")
    taken = {*RESULT_COLUMNS, *rows.columns}
    for column in set(rows.columns) & set(RESULT_COLUMNS):
        free = column
        while free in taken:
            free = f"metadata_{free}"
        rows = rows.rename(columns={column: free})
    return results.join(rows.set_axis(results.index))


def _papers(references: Sequence[Reference]) -> list[str]:
    """Each paper among these references, once; a reference without a label is a paper of its own."""
    papers: dict[Any, str] = {}
    for i, each in enumerate(references):
        papers.setdefault(
            (each.label, i if each.label is None else None),
            each.name if each.label is None else str(each.label),
        )
    return list(papers.values())
