"""NPZ in and out, and aniso fid."""
import math
import random
import struct
import zipfile

from harness import ProgramTest, as_csv, as_npy, covariance, gaussian_rows, load_npy, npy_header

A, B = gaussian_rows(9, 2), [[x + 1, x - y] for x, y in gaussian_rows(7, 2, seed=2)]


def mean(rows):
    return [math.fsum(column) / len(rows) for column in zip(*rows)]


def frechet(a, b):
    """For order 2, the trace of a root is sqrt(trace + 2 sqrt(determinant))."""
    ((p, q), (_, r)), ((s, t), (_, u)) = covariance(a), covariance(b)
    root = math.sqrt(p * s + 2 * q * t + r * u + 2 * math.sqrt((p * r - q * q) * (s * u - t * t)))
    return math.dist(mean(a), mean(b))**2 + p + r + s + u - 2 * root


def vector(cells):
    return npy_header("<f8", (len(cells),)) + struct.pack(f"<{len(cells)}d", *cells)


class Fid(ProgramTest):
    def archive(self, name, method=zipfile.ZIP_STORED, **arrays):
        with zipfile.ZipFile(self.folder / name, "w", method) as archive:
            for key, content in arrays.items():
                with archive.open(key + ".npy", "w", force_zip64=True) as member:
                    member.write(content)
        return name

    def test_features_and_statistics_in_any_pair(self):
        self.write("a.csv", A)
        self.write("b.npy", as_npy(B))
        self.archive("a.npz", mu=vector(mean(A)), sigma=as_npy(covariance(A)))
        self.archive("b.npz", zipfile.ZIP_DEFLATED, sigma=as_npy(covariance(B), fortran=True),
                     mu=vector(mean(B)), features=as_npy(B))
        self.archive("one.npz", arr_0=as_npy(A))
        for a in "a.csv", "a.npz", "one.npz":
            for b in "b.npy", "b.npz", "b.npz:features":
                self.assert_prints(f"fid {a} {b}", [[frechet(A, B)]])
        self.assert_prints("fid - b.npz", [[frechet(A, B)]], stdin=as_npy(A))
        self.assert_prints("cov b.npz:features", covariance(B))
        self.assert_refused("fid a.npz b.npz --columns 1", "both are statistics", status=2)

    def test_float32_features_of_low_rank(self):
        """A shift moves the mean alone, so the distance is its square."""
        generator = random.Random(1)
        rows = [[generator.randint(-99, 99) / 64 for _ in range(20)] for _ in range(6)]
        self.write("a", as_npy(rows, "<f4"))
        self.write("b", as_npy([[cell + 0.5 for cell in row] for row in rows], "<f4"))
        self.assert_prints("fid a b", [[5]], 1e-10)

    def test_cov_writes_statistics(self):
        for flags in "", "--shrink oas":
            self.result(f"cov {self.write('a', A)} {flags} --out s.npz")
            with zipfile.ZipFile(self.folder / "s.npz") as archive:
                self.assertEqual(archive.namelist(), ["mu.npy", "sigma.npy"])
                archive.extractall(self.folder)
            (mu, mu_cells), (sigma, cells) = (load_npy(self.folder / name)
                                              for name in ("mu.npy", "sigma.npy"))
            self.assertEqual((mu["shape"], sigma["shape"]), ((2,), (2, 2)))
            self.assert_close([mu_cells], [mean(A)])
            self.assertEqual(cells, sum(self.result(f"cov a {flags}"), []))

    def test_statistics_keep_their_names(self):
        self.result("cov - --out a.npz", stdin=b"x,y\n" + as_csv(A).encode())
        self.write("b", "y,x\n" + as_csv([row[::-1] for row in B]))
        self.assert_prints("fid a.npz b", [[frechet(A, B)]])
        self.assert_prints("fid b a.npz", [[frechet(A, B)]])

    def test_a_file_may_have_a_colon_in_its_name(self):
        self.assert_prints("cov " + self.write("a.npz:x", A), covariance(A))

    def test_faults(self):
        self.write("a", A)
        self.archive("two.npz", x=as_npy(A), y=as_npy(B))
        self.archive("half.npz", mu=vector(mean(A)))
        self.archive("odd.npz", mu=vector([1, 2, 3]), sigma=as_npy(covariance(A)))
        self.archive("text.npz", x=b"1,2\n")
        self.archive("bomb.npz", zipfile.ZIP_DEFLATED, x=npy_header("<f8", (1, 1)) + bytes(10**6))
        with zipfile.ZipFile(self.folder / "book.xlsx", "w") as archive:
            archive.writestr("sheet.xml", "")
        whole = (self.folder / self.archive("x.npz", x=as_npy(A))).read_bytes()
        self.write("cut.npz", whole[:-30])
        self.write("flipped.npz", whole.replace(struct.pack("<d", A[3][0]), bytes(8)))
        for line, words in [("cov two.npz", "keys are x, y"), ("cov two.npz:z", "keys are x, y"),
                            ("fid a half.npz", "the keys are mu"), ("fid a odd.npz", "dimension 3"),
                            ("cov text.npz", "not NPY"), ("cov bomb.npz", "less than the file"),
                            ("cov book.xlsx", "such as .xlsx"), ("cov cut.npz", "damaged"),
                            ("cov flipped.npz", "CRC error"), ("cov no.npz:x", "read no.npz"),
                            ("cov two.npz:x --out two.npz", "is also an input")]:
            with self.subTest(line):
                self.assert_refused(line, words)
        self.assert_refused("cov -", "must be given as a file", stdin=whole)
