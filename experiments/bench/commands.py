"""The aniso program on CSV files, from its start to its exit."""

import io
import subprocess
import time
from pathlib import Path

import numpy as np

from contenders import BenchError, Contender, Setup, environment
from inputs import Array, Stored


class Command(Contender):
    name = "aniso"

    def __init__(self, setup: Setup, arguments: list[object], output: Path) -> None:
        self.command = [setup.programs / "aniso", *arguments, "--out", output]
        self.output = output

    def time(self, repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            done = subprocess.run(list(map(str, self.command)), env=environment(1),
                                  capture_output=True, text=True)
            if done.returncode != 0:
                raise BenchError(f"aniso failed: {done.stderr.strip()}")
        return (time.perf_counter() - start) / repeats

    def answer(self) -> Array:
        return np.loadtxt(self.output, delimiter=",").ravel()

    def close(self) -> None:
        self.output.unlink(missing_ok=True)


def start_command(setup: Setup, stored: Stored) -> Command:
    """Also leaves the peer's input beside the stored one."""
    problem, source = stored.problem, stored.path.with_suffix(".csv")
    text, output = io.StringIO(), stored.path.with_name("answer.csv")
    np.savetxt(text, stored.load()[0], fmt="%.17g", delimiter=",")
    if problem.work == "csv-read":
        source.write_text(text.getvalue() * (problem.n // problem.k))
        return Command(setup, ["cov", source], output)
    source.write_text(text.getvalue())
    draws = ["noise", source, "--shape=iso", "--trace=1", "--seed=1", "--draws", problem.n]
    Command(setup, draws, stored.path.with_suffix(".npy")).time(1)
    return Command(setup, draws, output)
