"""Runs aniso-lab in a temporary folder, on a small made-up data set."""
import csv
import json
import os
import random
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

LAB = Path(os.environ.get("ANISO_BUILD", "build")).resolve() / "aniso-lab"
PARAMETERS = 11330
PATIENCE = 600
# Settings that fit the made-up data, and cost next to nothing.
SMALL = ("steps = 8\nbatch = 4\nmeans = 6\ngroup = 2\nrank = 3\nrefresh = 4\nevaluate_every = 4\n"
         "train_examples = 16\ntest_examples = 8\n")


def idx(shape, cells):
    return struct.pack(f">BBBB{len(shape)}I", 0, 0, 8, len(shape), *shape) + bytes(cells)


def write_data(folder, seed=0):
    folder.mkdir(exist_ok=True)
    generator = random.Random(seed)
    for name, count in (("train", 48), ("t10k", 8)):
        images = idx((count, 28, 28), generator.randbytes(count * 784))
        (folder / f"{name}-images-idx3-ubyte").write_bytes(images)
        labels = idx((count,), [i % 10 for i in range(count)])
        (folder / f"{name}-labels-idx1-ubyte").write_bytes(labels)


def read_floats(path):
    """The cells of a float32 NPY file of version 1."""
    data = path.read_bytes()
    start = 10 + struct.unpack("<H", data[8:10])[0]
    return [cell for cell, in struct.iter_unpack("<f", data[start:])]


class LabTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        write_data(self.folder / "data")
        self.environment = {**os.environ, "ANISO_DATA": "data", "OMP_NUM_THREADS": "1"}
        self.write("small.ini", "[run]\n" + SMALL)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def replace_gnuplot(self, script="cat >/dev/null"):
        """Drawing is slow, so tests of the numbers alone do without it."""
        self.write("bin/gnuplot", f"#!/bin/sh\n{script}\n").chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"

    def start(self, line, *more, **options):
        job = subprocess.Popen([LAB, *line.split(), *more], cwd=self.folder, env=self.environment,
                               text=True, errors="replace", stdin=subprocess.DEVNULL,
                               **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.kill)
        return job

    def lab(self, line, *more, status=0, **options):
        """Returns the output of a command, and keeps its messages in self.notes."""
        job = self.start(line, *more, **options)
        output, self.notes = job.communicate(timeout=PATIENCE)
        self.assertEqual(job.returncode, status, self.notes)
        return output

    def assert_refused(self, line, words, status=1, **options):
        self.lab(line, status=status, **options)
        self.assertIn(words, self.notes)

    def wait_for(self, condition, job):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertTrue(job.poll() is None or condition(), "the job ended too early")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def summary(self, run):
        return json.loads((self.folder / run / "run.json").read_text())

    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def column(self, name, column):
        return [float(row[column]) for row in self.rows(name)]

    def contents(self, name):
        """The bytes of every visible file under a folder."""
        top = self.folder / name
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*")
                if path.is_file() and not path.name.startswith(".")}
