"""Runs the aniso program in a temporary folder."""
import ast
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("ANISO_BUILD", "build")).resolve()
ANISO = BUILD / "aniso"
NPY_CODES = {"f2": "e", "f4": "f", "f8": "d", "i1": "b", "i2": "h", "i4": "i", "i8": "q",
             "u1": "B", "u2": "H", "u4": "I", "u8": "Q", "b1": "?"}


def parse(text):
    return [[float(cell) for cell in line.split(",")] for line in text.splitlines()]


def as_csv(rows, form="%r"):
    return "".join(",".join(form % cell for cell in row) + "\n" for row in rows)


def npy_header(descr, shape, fortran=False, version=1):
    text = f"{{'descr': {descr!r}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    length = struct.pack("<H" if version == 1 else "<I", len(text))
    return b"\x93NUMPY" + bytes([version, 0]) + length + text


def as_npy(rows, descr="<f8", fortran=False, version=1):
    cells = [cell for line in (zip(*rows) if fortran else rows) for cell in line]
    body = struct.pack(f"{descr[0].replace('|', '<')}{len(cells)}{NPY_CODES[descr[1:]]}", *cells)
    return npy_header(descr, (len(rows), len(rows[0])), fortran, version) + body


def load_npy(path):
    """The header's dictionary and the cells of a version 1 file of doubles."""
    data = path.read_bytes()
    start = 10 + struct.unpack("<H", data[8:10])[0]
    cells = [cell for cell, in struct.iter_unpack("<d", data[start:])]
    return ast.literal_eval(data[10:start].decode()), cells


def gaussian_rows(n, d, seed=1):
    generator = random.Random(seed)
    return [[generator.gauss(0, 1 + j) for j in range(d)] for _ in range(n)]


def diagonal(values):
    return [[v if i == j else 0 for j in range(len(values))] for i, v in enumerate(values)]


def product(a, b):
    return [[math.fsum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def gram(rows):
    return product(list(zip(*rows)), rows)


def covariance(rows, ddof=1, weights=None):
    weights = weights or [1] * len(rows)
    total = math.fsum(weights)
    mean = [cell / total for cell in product([weights], rows)[0]]
    divisor = total - ddof * math.fsum(w * w for w in weights) / total
    return gram([[(x - m) * math.sqrt(w / divisor) for x, m in zip(row, mean)]
                 for row, w in zip(rows, weights)])


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Stores bytes, text, or rows as CSV, and returns the name."""
        if isinstance(content, list):
            content = as_csv(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def aniso(self, line, stdin=b"", **options):
        run = subprocess.run([ANISO, *line.split()], cwd=self.folder, input=stdin,
                             capture_output=True, timeout=60, **options)
        run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode(errors="replace")
        return run

    def result(self, line, **options):
        """The rows that a command prints. Its messages are kept in self.notes."""
        run = self.aniso(line, **options)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.notes = run.stderr
        return parse(run.stdout)

    def assert_prints(self, line, expected, tolerance=1e-12, **options):
        self.assert_close(self.result(line, **options), expected, tolerance)

    def assert_close(self, got, expected, tolerance=1e-12):
        self.assertEqual([len(row) for row in got], [len(row) for row in expected])
        pairs = [pair for rows in zip(got, expected) for pair in zip(*rows)]
        scale = max((abs(e) for _, e in pairs if math.isfinite(e)), default=0)
        wrong = [(g, e) for g, e in pairs if not (g == e or abs(g - e) <= tolerance * scale)]
        self.assertEqual(wrong[:10], [], "these cells differ, as (got, expected)")

    def assert_refused(self, line, words, status=1, **options):
        run = self.aniso(line, **options)
        self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
        self.assertIn(words, run.stderr)
