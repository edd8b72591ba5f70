"""Ways to test methods on a labelled collection."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from texture_lib.datasets.collection import Collection, as_collection
from texture_lib.evaluation.matrices import matrices_by_protocol
from texture_lib.evaluation.measures import (
    Estimate,
    estimate,
    group_accuracy,
    has_partner,
    label_codes,
    ranking,
    retrieval,
)
from texture_lib.evaluation.scoring import panels, score_all
from texture_lib.library import steps
from texture_lib.library.describing import prepared
from texture_lib.library.scale import at_common_scale
from texture_lib.methods import Method, named

Methods = Iterable[str | Method] | Mapping[str, str | Method]

DRAWS = 5
#: A method is timed on up to five queries, but no new one starts after this many seconds.
TIMING_SECONDS = 1.0


def one_shot_draws(collection: Collection) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The positions of the references and of the queries in each of five draws.

    With the images sorted by name, in draw d a paper of n images gives its image number (2d + 1)·n // 10
    as its only reference, and the queries are every fifth image from number d on, less the references.
    Images without a label are references in every draw.
    """
    by_name = np.array(sorted(range(len(collection)), key=collection.names.__getitem__))
    codes = label_codes(collection.labels)[by_name]
    papers = [by_name[codes == code] for code in pd.unique(codes[codes >= 0])]
    for draw in range(DRAWS):
        chosen = [paper[(2 * draw + 1) * len(paper) // (2 * DRAWS)] for paper in papers]
        references = np.array([*chosen, *by_name[codes < 0]])
        queries = by_name[draw::DRAWS]
        yield references, queries[~np.isin(queries, references)]


def one_shot(images: Any, methods: Methods, seed: int = 0) -> dict[str, Estimate]:
    """Top-1 accuracy with one reference a paper, pooled over :func:`one_shot_draws`."""
    collection, chosen = at_common_scale(as_collection(images)), named(methods)
    codes = label_codes(collection.labels)
    answers: dict[str, list[int]] = {name: [] for name in chosen}
    truth: list[int] = []
    for references, queries in one_shot_draws(collection):
        if not len(queries):
            continue
        sides = collection.subset(references), collection.subset(queries)
        for name, scores in score_all(*sides, chosen, [[None]] * len(queries), seed).items():
            answers[name].extend(codes[references[ranking(scores[0], seed)[:, 0]]])
        truth.extend(codes[queries])
    return {name: estimate(np.equal(given, truth), truth) for name, given in answers.items()}


def query_seconds(collection: Collection, methods: Methods, seed: int = 0) -> dict[str, float]:
    """The median time that each method takes, alone, to score one decoded image against the collection."""
    seconds = {}
    positions = np.linspace(0, len(collection) - 1, 5).astype(int)
    for panel in panels(collection, named(methods), seed):
        for name, method in panel.methods.items():
            times: list[float] = []
            for i in positions:
                image = prepared(collection.sources[i], collection.names[i], panel.colour)
                start = time.perf_counter()
                steps.score(method, image, panel.model, seed, collection.names[i])
                times.append(time.perf_counter() - start)
                if sum(times) > TIMING_SECONDS:
                    break
            seconds[name] = float(np.median(times))
    return seconds


def evaluate(images: Any, methods: Methods, seed: int = 0) -> pd.DataFrame:
    """One row a method: every measure in percent with its 95 % interval, and the time for a query.

    P@1, MRR and MAP leave the query out; group accuracy is the thesis's protocol, which does not.
    """
    collection, chosen = at_common_scale(as_collection(images)), named(methods)
    if not has_partner(label_codes(collection.labels)).any():
        raise ValueError(
            "evaluation needs at least two images with the same label: "
            "put each paper's images in a subfolder, or give labels in metadata.csv"
        )
    matrices = matrices_by_protocol(collection, chosen, [True, False], seed)
    shots, seconds = one_shot(collection, chosen, seed), query_seconds(collection, chosen, seed)
    rows = []
    for name, (left_out, left_in) in matrices.items():
        measures = {
            "one-shot": shots[name],
            **retrieval(left_out, collection.labels, seed),
            "group accuracy": group_accuracy(left_in, collection.labels, seed),
        }
        rows.append(
            {
                "method": name,
                **{measure: str(result) for measure, result in measures.items()},
                "ms a query": round(1000 * seconds[name], 1),
                "note": "matrix is transductive" if getattr(chosen[name], "transductive", False) else "",
            }
        )
    return pd.DataFrame(rows)
