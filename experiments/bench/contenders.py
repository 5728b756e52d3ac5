"""The programs that are timed. Each is a process of its own, held stopped between its turns, so
that no library's idle threads spin while another is measured."""

import csv
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import peers
from inputs import SREC_COLUMNS, Array, Stored

# Peers are forked from a server that has imported PyTorch once and has started no threads.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["peers", "peers_numpy", "peers_torch"])


class BenchError(Exception):
    """A failure that its message explains."""


@dataclass(frozen=True)
class Library:
    """A module of Python peers, and an OpenBLAS to load ahead of the BLAS that they come with."""

    module: str
    openblas: Path | None = None

    def start(self, function: Callable[..., None], *arguments: Any) -> tuple[Any, Any]:
        ours, theirs = FORKS.Pipe()
        context: Any = multiprocessing.get_context("spawn") if self.openblas else FORKS
        process = context.Process(target=function, args=(theirs, self.module, *arguments),
                                  daemon=True)
        preload = {"LD_PRELOAD": str(self.openblas)} if self.openblas else {}
        with mock.patch.dict(os.environ, preload):
            process.start()
        theirs.close()
        return process, ours

    def describe(self) -> tuple[str, list[str]]:
        process, pipe = self.start(peers.describe)
        try:
            versions, blas = pipe.recv()
        except EOFError:
            raise BenchError(f"{self.module} could not be loaded") from None
        process.join()
        return versions, blas


NUMPY, TORCH, FILES = Library("peers_numpy"), Library("peers_torch"), Library("peers_files")
PACKAGE = Library("peers_aniso")


@dataclass(frozen=True)
class Setup:
    programs: Path  # aniso and aniso-lab
    workers: dict[str, Path]
    libraries: list[Library]
    data: Path
    scratch: Path
    cores: int


def environment(threads: int) -> dict[str, str]:
    return os.environ | {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}


class Contender(ABC):
    name: str

    @abstractmethod
    def time(self, repeats: int) -> float:
        """Seconds for one repeat."""

    @abstractmethod
    def answer(self) -> Array:
        """The last result, flat. The contender can do no more after this."""

    @abstractmethod
    def close(self) -> None:
        """Ends whatever is still running."""


class Served(Contender):
    """A process that waits for requests."""

    pid: int

    @abstractmethod
    def request(self, repeats: int) -> float:
        """Seconds for all the repeats."""

    def time(self, repeats: int) -> float:
        os.kill(self.pid, signal.SIGCONT)
        try:
            seconds = self.request(repeats)
        except (EOFError, ValueError, BrokenPipeError):
            raise BenchError(f"{self.name} stopped without an answer") from None
        os.kill(self.pid, signal.SIGSTOP)
        return seconds / repeats

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


class Worker(Served):
    def __init__(self, name: str, program: Path, stored: Stored, threads: int,
                 path: str = "best") -> None:
        self.name, self.output = name, stored.path.with_name("answer")
        p = stored.problem
        command = [program, p.work, p.n, p.d, p.k, stored.path, self.output]
        self.process: Any = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            bufsize=1, env=environment(threads) | {"BENCH_PATH": path})
        self.pid = self.process.pid

    def request(self, repeats: int) -> float:
        print(repeats, file=self.process.stdin)
        return float(self.process.stdout.readline())

    def answer(self) -> Array:
        os.kill(self.pid, signal.SIGCONT)
        self.process.communicate()
        if self.process.returncode != 0:
            raise BenchError(f"{self.name} could not write its answer")
        return np.fromfile(self.output)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class Peer(Served):
    def __init__(self, name: str, process: Any, pipe: Any) -> None:
        self.name, self.process, self.pipe, self.pid = name, process, pipe, process.pid
        os.kill(self.pid, signal.SIGSTOP)

    def request(self, repeats: int) -> float:
        self.pipe.send(repeats)
        return float(self.pipe.recv())

    def answer(self) -> Array:
        os.kill(self.pid, signal.SIGCONT)
        self.pipe.send(0)
        answer = self.pipe.recv()
        self.close()
        return answer

    def close(self) -> None:
        self.process.kill()
        self.process.join()


def start_peers(setup: Setup, libraries: list[Library], stored: Stored,
                threads: int) -> Iterator[Peer]:
    """A peer for each way that the libraries have to do the work. The caller closes each."""
    for library in libraries:
        index, count = 0, 1
        while index < count:
            process, pipe = library.start(peers.serve, stored, setup.data, threads, index)
            try:
                names = pipe.recv()
            except EOFError:
                raise BenchError(f"{library.module} failed on {stored.problem.work}") from None
            if names:
                yield Peer(names[index] + (" on OpenBLAS" if library.openblas else ""), process,
                           pipe)
            index, count = index + 1, len(names)


class LabRun(Contender):
    """`aniso-lab train` with the paper preset's SREC, from its start to its exit."""

    name = "aniso"

    def __init__(self, setup: Setup, steps: int, threads: int) -> None:
        self.folder, config = setup.scratch / "run", setup.scratch / "srec.ini"
        config.write_text(f"[run]\nnoise = srec\nsteps = {steps}\n")
        self.threads = threads
        self.command = [setup.programs / "aniso-lab", "train", config, "--out", self.folder,
                        "--data", setup.data, "--threads", threads]

    def time(self, repeats: int) -> float:
        return sum(self.run_once() for _ in range(repeats)) / repeats

    def run_once(self) -> float:
        shutil.rmtree(self.folder, ignore_errors=True)
        start = time.perf_counter()
        done = subprocess.run(list(map(str, self.command)), env=environment(self.threads),
                              capture_output=True, text=True)
        if done.returncode != 0:
            raise BenchError(f"aniso-lab failed: {done.stderr.strip()}")
        return time.perf_counter() - start

    def answer(self) -> Array:
        lines = (self.folder / "metrics.csv").read_text().splitlines()
        rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
        return np.array([float(row[column]) for row in rows[1:]
                         for column in SREC_COLUMNS])

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
