"""NPY in and out."""
import math
import struct

from harness import NPY_CODES, ProgramTest, as_npy, covariance, load_npy, npy_header

ROWS = [[1, 20, 3], [4, 5, 60], [70, 8, 9], [0, 11, 127]]


class Npy(ProgramTest):
    def test_every_type_and_order(self):
        for code in NPY_CODES:
            rows = [[cell % 2 if code == "b1" else cell if code[0] == "u" else cell - 128
                     for cell in row] for row in ROWS]
            for order, fortran in [("<", False), (">", True)]:
                with self.subTest(code=code, order=order):
                    self.write("x.npy", as_npy(rows, order + code, fortran))
                    self.assert_prints("cov x.npy", covariance(rows))

    def test_extreme_cells(self):
        for descr, row in [("<i8", [-2**63, 2**62]), (">u8", [2**63, 1]), ("|u1", [255, 128]),
                           ("<f2", [2.0**-24, -65504])]:
            self.assertEqual(self.result("cov - --only mean", stdin=as_npy([row], descr)),
                             [[cell] for cell in row])

    def test_every_version_from_a_pipe(self):
        for version in 1, 2, 3:
            for fortran in False, True:
                self.assert_prints("cov -", covariance(ROWS),
                                   stdin=as_npy(ROWS, "<f8", fortran, version))

    def test_fortran_order_over_several_blocks(self):
        rows = [[i % 251, i * i % 241] for i in range(140000)]
        self.assertEqual(self.result("cov " + self.write("f.npy", as_npy(rows, "|u1", True))),
                         self.result("cov " + self.write("c.npy", as_npy(rows, "|u1"))))

    def test_a_vector_is_a_column(self):
        self.assert_prints("cov -", [[4]],
                           stdin=npy_header("<f8", (3,)) + struct.pack("<3d", 1, 3, 5))

    def test_axes_of_length_1_are_dropped(self):
        cells = struct.pack("<12d", *sum(ROWS, []))
        for shape in (4, 3, 1, 1), (4, 1, 1, 3):
            self.assert_prints("cov -", covariance(ROWS), stdin=npy_header("<f8", shape) + cells)

    def test_output(self):
        self.write("x.csv", ROWS)
        for flags, shape in [("", (3, 3)), ("--only mean", (3,))]:
            printed = self.result(f"cov x.csv {flags}")
            self.assertEqual(self.result(f"cov x.csv {flags} --out c.npy"), [])
            self.assertEqual(load_npy(self.folder / "c.npy"),
                             ({"descr": "<f8", "fortran_order": False, "shape": shape},
                              sum(printed, [])))

    def test_faults(self):
        whole = as_npy(ROWS)
        for content, words in [
                (whole[:-1], "more than the file holds"),
                (whole + b"\0", "less than the file holds"),
                (as_npy(ROWS, fortran=True)[:-8], "more than the file holds"),
                (npy_header("<f8", (10**12, 3)), "more than the file holds"),
                (npy_header("<f8", (2**63, 2**63)), "more than any array"),
                (npy_header("<f8", (0, 3)), "empty"),
                (npy_header("<f8", (2, 2, 2)), "3 dimensions"),
                (npy_header("<f8", (-1, 2)), "malformed"),
                (npy_header("<c16", (1,)), "type '<c16'"),
                (npy_header("|O", (1,)), "type '|O'"),
                (npy_header([("a", "<f8")], (1,)), "named fields"),
                (npy_header("<f8", (1,), version=4), "version 4"),
                (whole.replace(b"shape", b"shapo"), "malformed"),
                (as_npy([[1], [-2**53 - 1]], "<i8"), "row 2, column 1: no double holds"),
                (as_npy([[2**64 - 1]], "<u8"), "no double holds this integer"),
                (whole[:20], "cut short"),
                (b"\x93NUMPY\2\0\xff\xff\xff\xff", "claims a length"),
                (as_npy([[1, 2], [3, math.nan]], "<f2"), "row 2, column 2: the cell is NaN"),
                (as_npy([[1, 2], [math.inf, 4]], "<f2"), "row 2, column 1: the cell is infinite")]:
            with self.subTest(words):
                self.assert_refused("cov " + self.write("x.npy", content), words)
                self.assert_refused("cov -", words, stdin=content)
