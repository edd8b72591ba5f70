"""The same code on a Dask cluster of two worker processes, through joblib's backend."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pytest
from skimage import data

import texture_lib as tl
from texture_lib.evaluation.sensitivity import run_study
from texture_lib.library.indexing import index

distributed = pytest.importorskip("distributed")

PHOTOS = [
    each()[top : top + 80, :80] for each in (data.brick, data.grass, data.gravel) for top in (0, 99, 300)
]


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def serial_and_distributed(work):
    for backend in ("sequential", "dask"):
        with joblib.parallel_config(backend=backend):
            yield work(backend)


@pytest.mark.parametrize("method", ["signature", "opt-vote"])
def test_matrices_are_the_same(client, method):
    np.testing.assert_array_equal(*serial_and_distributed(lambda _: tl.similarity_matrix(PHOTOS, method)))


def test_indexing_and_the_study_are_the_same(client, tmp_path):
    libraries = serial_and_distributed(lambda name: index(PHOTOS, tmp_path / name).library)
    np.testing.assert_array_equal(*(library.scores(PHOTOS[0]) for library in libraries))
    studies = serial_and_distributed(lambda _: run_study(["area-scale"], sets=["points"], steps=3))
    np.testing.assert_array_equal(*(study.scores["area-scale"] for study in studies))


def test_a_worker_may_be_lost_midway(client, tmp_path):
    @dataclass(frozen=True)
    class Fatal(tl.Method):
        """The first worker process to reach the fifth image dies on the spot."""

        folder: str
        parent: int

        def describe(self, image, rng):
            marker = Path(self.folder, "died")
            if os.getpid() != self.parent and np.allclose(image * 255, fifth) and not marker.exists():
                marker.touch()
                os._exit(1)
            time.sleep(0.02)
            return np.array([image.mean(), image.std(), rng.random()])

        def score(self, image, model, rng):
            return -np.abs(model[:, :2] - [image.mean(), image.std()]).sum(axis=1) + model[:, 2]

    fifth, method = PHOTOS[4], Fatal(str(tmp_path), os.getpid())
    np.testing.assert_array_equal(*serial_and_distributed(lambda _: tl.similarity_matrix(PHOTOS, method)))
    assert (tmp_path / "died").exists()
