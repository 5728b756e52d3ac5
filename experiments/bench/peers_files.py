"""pandas and NumPy on CSV files. peers.py says what the functions return."""

from pathlib import Path

import numpy as np
import pandas

import peers_numpy
from inputs import Array, Methods, Problem, Works

VERSIONS = f"pandas {pandas.__version__}"
limit_threads = peers_numpy.limit_threads


def read(_: Problem, path: Path) -> Methods:
    return {"pandas read_csv": lambda: pandas.read_csv(path.with_suffix(".csv"), header=None)}


def write(_: Problem, path: Path) -> Methods:
    table = np.load(path.with_suffix(".npy"))

    def save() -> Array:
        np.savetxt(path.with_suffix(".peer.csv"), table, fmt="%.17g", delimiter=",")
        return table

    return {"NumPy savetxt": save}


WORKS: Works = {"csv-read": read, "csv-write": write}
