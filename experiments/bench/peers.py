"""One Python peer in a process of its own, answering as worker.c does.

A library's module maps each work to a function that takes the work's arrays, or its path, and
returns the ways to do it, by name. What that function does before it returns is not timed.
"""

import importlib
import time
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import threadpoolctl

from inputs import Methods, Stored


def serve(pipe: Connection, module: str, stored: Stored, data: Path, threads: int,
          index: int) -> None:
    """Sends the names of the work's methods, then times method `index` until told 0 repeats."""
    library, work = importlib.import_module(module), stored.problem.work
    library.limit_threads(threads)
    found: Methods = {}
    if work in library.WORKS:
        paths = {"srec": [data], "csv-read": [stored.path], "csv-write": [stored.path]}
        found = library.WORKS[work](stored.problem, *(paths.get(work) or stored.load()))
    pipe.send(list(found))
    if not found:
        return
    method, answer = list(found.values())[index], None
    while repeats := pipe.recv():
        start = time.perf_counter()
        for _ in range(repeats):
            answer = method()
        pipe.send(time.perf_counter() - start)
    pipe.send(np.asarray(answer, np.float64).ravel())


def describe(pipe: Connection, module: str) -> None:
    """Sends the library's versions, and every BLAS that is loaded."""
    versions = importlib.import_module(module).VERSIONS
    pipe.send((versions, sorted({f"{found['internal_api']} {found['version']}"
                                 for found in threadpoolctl.threadpool_info()
                                 if found["user_api"] == "blas"})))
