"""How work is spread over cores: many images through joblib, and the steps of one over threads."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import lru_cache, partial
from typing import Any

#: Linux's allocator hands freed memory back to the system, and pays for it again with the next temporary
#: array, until a block this large has once been freed. That is a quarter of the time on small images.
KEPT_BYTES = 31 * 2**20

_worker = threading.local()


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], progress: str | None = None
) -> list[Result]:
    """``[function(item) for item in items]`` on all cores, under a progress bar if it is given a title.

    Workers are threads unless ``joblib.parallel_config`` names another backend. Each has one BLAS thread,
    so cores are not oversubscribed and rounding does not depend on the number of workers.
    """
    if getattr(_worker, "busy", False):
        return [function(item) for item in items]

    if len(items) == 1:  # it needs no worker, and so may spread its own work
        with one_blas_thread():
            return [function(items[0])]

    from multiprocessing.dummy import DummyProcess

    import joblib
    from tqdm.auto import tqdm

    earlier = set(threading.enumerate())
    backend, workers = joblib.parallel.get_active_backend()
    return_as = "generator" if backend.supports_return_generator else "list"
    pool = joblib.Parallel(n_jobs=workers or -1, prefer="threads", return_as=return_as)
    # Wrapped, because the multiprocessing backend's plain pickle cannot carry a closure.
    jobs = (joblib.wrap_non_picklable_objects(partial(function, item), keep_wrapper=False) for item in items)
    with one_blas_thread():
        results = pool(joblib.delayed(_work)(job, os.getpid()) for job in jobs)
        if progress and not os.environ.get("TQDM_DISABLE"):  # tqdm ignores it in a notebook
            results = tqdm(results, desc=progress, total=len(items), delay=0.3, leave=False)
        try:
            return list(results)
        except BaseException:
            # joblib abandons its threads, and one that is still reading a file at exit prints an alarm.
            for thread in set(threading.enumerate()) - earlier:
                if isinstance(thread, DummyProcess):
                    thread.join(2)
            raise


def thread_map[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """:func:`parallel_map` for the parts of one image's work, which take milliseconds and share its pixels.

    They run in threads under any backend, and without joblib's pool, which looks for results every 10 ms.
    """
    if getattr(_worker, "busy", False) or len(items) == 1:
        return parallel_map(function, items)

    import joblib

    workers = joblib.parallel.get_active_backend()[1] or -1
    count = joblib.parallel.ThreadingBackend().effective_n_jobs(workers)
    with one_blas_thread(), ThreadPoolExecutor(min(count, joblib.cpu_count())) as pool:
        return list(pool.map(lambda item: _work(partial(function, item), os.getpid()), items))


def side_by_side(*steps: Callable[[], Any]) -> list[Any]:
    """The results of independent steps, through :func:`thread_map`. Give the longest first."""
    return thread_map(lambda step: step(), steps)


def _work[Result](job: Callable[[], Result], parent: int) -> Result:
    with nullcontext() if os.getpid() == parent else one_blas_thread():
        _worker.busy = True
        try:
            return job()
        finally:
            _worker.busy = False


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also for the steps between two maps: an idle BLAS thread keeps a core busy for a tenth of a second."""
    import numpy as np
    import scipy.linalg  # noqa: F401  # SciPy has a BLAS of its own, and only one that is loaded can be limited

    np.empty(KEPT_BYTES, np.uint8)
    with (
        nullcontext() if getattr(_worker, "busy", False) else _thread_pools(len(sys.modules)).limit(limits=1)
    ):
        yield


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Looking for them takes 4 ms, so it is done again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
