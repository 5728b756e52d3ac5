"""The extension module copies nothing, releases the lock, and keeps its symbols to itself."""

import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest

import aniso
from aniso import _kernels
from inputs import LAYOUTS, definite


def peak_bytes(call):
    call()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("dtype", "df")
def test_samples_are_never_copied_whole(dtype):
    x = np.random.default_rng(1).standard_normal((500_000, 8)).astype(dtype)
    assert peak_bytes(lambda: aniso.cov(x)) < 20_000
    assert peak_bytes(lambda: aniso.spectrum(x)) < 20_000
    for arranged in (layout(x) for layout in LAYOUTS):
        assert peak_bytes(lambda: aniso.cov(arranged)) < x.nbytes / 4


def test_a_matrix_is_not_copied():
    a = definite(np.random.default_rng(2), 100)
    assert peak_bytes(lambda: aniso.kl(a, a)) < a.nbytes / 10


def test_other_threads_run_during_a_call():
    a, returned = definite(np.random.default_rng(3), 30), threading.Event()
    gate, seen = threading.Lock(), []

    def watch():
        with gate:
            seen.append(returned.is_set())

    # With this interval a thread gives way only where it releases the lock itself.
    before, watcher, root = sys.getswitchinterval(), threading.Thread(target=watch), a.copy()
    sys.setswitchinterval(1000)
    with gate:
        watcher.start()
    for _ in range(20_000):
        if not seen:
            _kernels.sqrt(30, a, -1, root, _kernels.power_workspace(30))
    returned.set()
    watcher.join()
    sys.setswitchinterval(before)
    assert seen == [False]


def test_no_symbol_can_clash():
    def symbols(which):
        listing = subprocess.run(["nm", "-D", which, _kernels.__file__], check=True, text=True,
                                 stdout=subprocess.PIPE).stdout
        return [line.split()[-1] for line in listing.splitlines()]

    assert symbols("--defined-only") == ["PyInit__kernels"]
    needed = symbols("--undefined-only")
    assert not [name for name in needed if name.endswith("_") and not name.startswith("__")]
    assert not [name for name in needed if name.startswith(("cblas_", "LAPACKE_", "aniso_"))]


def test_threads_can_be_set():
    before = aniso.set_threads(2)
    assert aniso.set_threads(before) == {"openblas": 2, "portable": 1}[aniso.backend()]


def test_a_binding_checks_its_arguments():
    a = np.eye(2)
    for arguments in [(2, a), (2, a, -1, a, 99, 0), (2, a.astype("f"), -1, a, 99),
                      (2, a, "", a, 99), (2.0, a, -1, a, 99), (2, a, -1, [], 99)]:
        with pytest.raises(TypeError):
            _kernels.sqrt(*arguments)


def test_numpy_is_all_that_an_import_needs():
    script = "import sys, aniso; print(*sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, text=True,
                            stdout=subprocess.PIPE).stdout.split()
    assert "numpy" in loaded and not {"scipy", "pandas", "sklearn", "torch"} & set(loaded)
