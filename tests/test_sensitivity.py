"""The sensitivity study, on methods whose sensitivity is known."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from texture_lib.datasets.artificial import CONTROL, altered_frames
from texture_lib.evaluation.matrices import similarity_matrices
from texture_lib.evaluation.sensitivity import (
    COLUMNS,
    Study,
    diagonal_means,
    for_study,
    ideal_ridge,
    run_study,
)
from texture_lib.methods import METHODS, Method
from texture_lib.methods.thesis import ELEVEN


@dataclass(frozen=True)
class MeanGrey(Method):
    def describe(self, image, rng):
        return image.mean(dtype=np.float64)

    def score(self, image, model, rng):
        return -np.abs(model - self.describe(image, rng))


def study_of(matrices, control, unrelated=0.0):
    """Every condition has these matrices, one a set."""
    scores = np.array([matrices] * 6 + [[control] * len(matrices)], dtype=float)
    return Study(tuple(map(str, range(len(matrices)))), {"m": scores}, {"m": unrelated})


def pair(far):
    return [[1, far], [far, 1]]


def test_diagonal_means():
    assert diagonal_means(np.arange(1, 10).reshape(3, 3)).tolist() == [7, 6, 5, 4, 3]


def test_the_ideal_ridge_is_a_gaussian_across_the_diagonal():
    np.testing.assert_allclose(diagonal_means(ideal_ridge(3, 0.5)), np.exp([-2, -0.5, 0, -0.5, -2]))


def test_only_the_combined_methods_are_shortened():
    changed = {name: for_study(name) for name in ELEVEN if for_study(name) != METHODS[name]}
    assert len(changed) == 6
    assert changed["vote-pca"].votes == 300 and changed["opt-vote-eros"].first_round == 67


def test_falls_on_both_scales():
    study = study_of([pair(0.95)], pair(1), unrelated=0.9)
    np.testing.assert_allclose(study.table().loc["m"], [0.5] * 6 + [0])
    np.testing.assert_allclose(study.table(from_zero=True).loc["m"], [0.05] * 6 + [0])
    assert study.sensitive().all(axis=None) and not study.sensitive(from_zero=True).any(axis=None)


@pytest.mark.parametrize(
    "matrices, control",
    [
        ([pair(0.5)] * 3, pair(0.5)),
        ([pair(0), pair(1), pair(1)], pair(1)),
        ([np.zeros((2, 2))], np.zeros((2, 2))),
    ],
    ids=["as much as the control", "in one set alone", "no scores at all"],
)
def test_what_does_not_count_as_sensitivity(matrices, control):
    assert not study_of(matrices, control).sensitive().any(axis=None)


def test_a_method_that_sees_only_the_mean_is_sensitive_only_to_light():
    study = run_study({"mean": MeanGrey()}, sets=["noise", "frequency"], steps=4)
    verdict = study.sensitive().loc["mean"]
    assert list(verdict.index[verdict]) == ["brightness", "exposure"]
    assert study.curves("mean", CONTROL).shape == (2, 7)
    assert study.matrix("mean", "exposure", "frequency")[0, 3] == pytest.approx(1 / (2 * np.pi) - 1, abs=0.01)
    assert study.table(from_zero=True).empty and list(study.table()) == list(COLUMNS)


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_flat_and_low_rank_frames_give_finite_scores(centre, precision):
    def small(method):
        counts = {name: 8 for name in ("votes", "first_round", "patches_per_vote") if hasattr(method, name)}
        return replace(method, size=7, patches=60, rank=6, centre=centre, precision=precision, **counts)

    frames = [*altered_frames("frequency", "exposure", steps=4), np.zeros((200, 200), np.float32)]
    matrices = similarity_matrices(frames, {name: small(method) for name, method in ELEVEN.items()})
    assert len(matrices) == 11 and all(np.isfinite(matrix).all() for matrix in matrices.values())


def test_an_empty_study_is_refused():
    with pytest.raises(ValueError, match="at least one method"):
        run_study([])
