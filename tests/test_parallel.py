"""One map, under each of joblib's backends."""

import os
import subprocess
import sys
import threading

import joblib
import pytest
import threadpoolctl

from texture_lib.parallel import parallel_map, side_by_side, thread_map

PROGRAM = """
import sys
import joblib
from texture_lib.parallel import parallel_map

def main(offset=10):
    def work(item):
        import scipy.linalg, threadpoolctl
        threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
        return parallel_map(lambda each: each + offset, [item(), 0])[0], max(threads, default=1)

    with joblib.parallel_config(backend=sys.argv[1], n_jobs=2):
        print(parallel_map(work, [lambda i=i: i for i in range(3)], "Working"))

main()
"""


@pytest.mark.parametrize("backend", ["threading", "loky", "multiprocessing"])
def test_a_first_call_carries_closures_and_has_one_blas_thread(backend):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, backend], env=environment, text=True)
    assert printed.strip() == "[(10, 1), (11, 1), (12, 1)]"


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_the_steps_of_one_image_stay_in_this_process_with_one_blas_thread(backend):
    def blas_threads():
        return {each["num_threads"] for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas"}

    with joblib.parallel_config(backend=backend, n_jobs=2):
        process, inside = side_by_side(os.getpid, blas_threads)
    assert process == os.getpid() and inside <= {1}


def test_steps_take_no_more_threads_than_joblib_is_given():
    def threads(_=None):
        return set(thread_map(lambda _: threading.get_ident(), range(20)))

    with joblib.parallel_config(n_jobs=1):
        assert len(threads()) == 1
    assert parallel_map(lambda _: threads() == {threading.get_ident()}, range(3)) == [True] * 3
