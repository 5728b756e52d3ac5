"""Limits on memory, a full disk, a closed pipe and signals."""
import os
import resource
import signal
import subprocess
import time
import unittest

from harness import ANISO, ProgramTest, gaussian_rows, npy_header, parse

MIB = 2**20
DRAWS = "noise g --shape iso --trace 1 --draws"
without_asan = unittest.skipIf(b"__asan_init" in ANISO.read_bytes(),
                               "AddressSanitizer cannot start under a limit on address space")


def limited(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


class Memory(ProgramTest):
    def zeros(self, rows, columns):
        """A sparse file, which takes no disk."""
        header = npy_header("|u1", (rows, columns))
        os.truncate(self.folder / self.write("x.npy", header), len(header) + rows * columns)

    def test_an_order_past_the_limit(self):
        self.zeros(2, 32769)
        for line in "cov x.npy", "sqrt x.npy", "noise x.npy --shape iso --trace 1":
            self.assert_refused(line, "order 32769 is too large; the limit is 32768")
        self.assert_prints("cov x.npy --only trace", [[0]])

    def test_more_than_any_machine_holds(self):
        self.assert_refused("spectrum -", "of memory, but", stdin=npy_header("<f8", (2**37, 1000)))

    @without_asan
    def test_a_job_that_cannot_fit_is_refused(self):
        for size in 1024, 2048, 4096:
            for shape, line in [((2, 30000), "cov"), ((10**6, 1000), "spectrum")]:
                self.zeros(*shape)
                self.assert_refused(line + " x.npy", "of memory, but",
                                    **limited(resource.RLIMIT_AS, size * MIB))

    @without_asan
    def test_no_limit_makes_openblas_hang(self):
        self.write("x", gaussian_rows(200, 100))
        expected, outcomes = self.result("cov x"), set()
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "64"}
        for size in 128, 192, 256, 320, 512, 1024:
            run = self.aniso("cov x", env=environment, **limited(resource.RLIMIT_AS, size * MIB))
            outcomes.add(run.returncode)
            if run.returncode:
                self.assertIn("ulimit -v", run.stderr)
            else:
                self.assert_close(parse(run.stdout), expected)
        self.assertEqual(run.returncode, 0)
        self.assertLessEqual(outcomes, {0, 1})

    @without_asan
    def test_streaming_needs_less_than_its_input(self):
        self.zeros(2**22, 8)
        limit = limited(resource.RLIMIT_AS, 256 * MIB)
        self.assert_refused("spectrum x.npy", "needs 256 MiB", **limit)
        self.assert_prints("cov x.npy", [[0] * 8] * 8, **limit)
        self.assert_prints("cov x.npy --only trace", [[0]], **limit)


class Output(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("g", gaussian_rows(4, 3))
        self.write("out.csv", "earlier")

    def start(self, line, **options):
        process = subprocess.Popen([ANISO, *line.split()], cwd=self.folder, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def assert_unharmed(self):
        self.assertEqual((self.folder / "out.csv").read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["g", "out.csv"])

    def test_a_write_that_fails_part_way(self):
        for name in "out.csv", "new.npy":
            self.assert_refused(f"{DRAWS} 100000 --out {name}",
                                f"cannot write {name}: File too large",
                                **limited(resource.RLIMIT_FSIZE, MIB))
            self.assert_unharmed()

    def test_a_full_disk(self):
        self.assert_refused("cov g --out /dev/full", "No space left")
        for line in "cov g", "--help":
            with open("/dev/full", "w") as full:
                process = self.start(line, stdout=full, stderr=subprocess.PIPE)
            self.assertIn(b"standard output: No space left", process.communicate()[1])
            self.assertEqual(process.returncode, 1)

    def test_a_closed_pipe(self):
        process = self.start(f"{DRAWS} {10**12}", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.close()
        self.assertIn(b"Broken pipe", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 1)

    def test_a_refusal(self):
        self.assert_refused("sqrt g --out out.csv", "square")
        self.assert_refused("sqrt g --out missing/out.csv", "cannot write missing/out.csv")
        self.assert_unharmed()

    def test_signals(self):
        harmless = {"CHLD", "CONT", "URG", "WINCH", "STOP", "TSTP", "TTIN", "TTOU", "PIPE", "XFSZ"}
        if b"__asan_init" in ANISO.read_bytes():
            harmless |= {"SEGV", "BUS", "FPE"}  # AddressSanitizer keeps these for itself

        def prepare():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if number != signal.SIGKILL:
                signal.signal(number, signal.SIG_DFL)
        for number in (each for each in signal.Signals if each.name[3:] not in harmless):
            process = self.start(f"{DRAWS} {10**8} --seed 1 --out out.csv", preexec_fn=prepare)
            while not any(part.stat().st_size for part in self.folder.glob(".aniso-*.part")):
                self.assertIsNone(process.poll())
                time.sleep(0.005)
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            if number == signal.SIGKILL:
                next(self.folder.glob(".aniso-*.part")).unlink()
            self.assert_unharmed()

    def test_two_jobs_on_one_file(self):
        lines = [f"{DRAWS} 20000 --seed {seed}" for seed in (1, 2)]
        for process in [self.start(line + " --out out.csv") for line in lines]:
            self.assertEqual(process.wait(), 0)
        self.assertIn((self.folder / "out.csv").read_text(), [self.aniso(x).stdout for x in lines])

    def test_a_log_is_added_to(self):
        expected = "earlier"
        for name, stream in (("/dev/stdout", "stdout"), ("/dev/stderr", "stderr"),
                             ("out.csv", "stderr"), ("/dev/fd/{}", "pass_fds"),
                             (f"/proc/{os.getpid()}/fd/{{}}", None)):
            with open(self.folder / "out.csv", "a") as log:
                given = {stream: [log.fileno()] if stream == "pass_fds" else log} if stream else {}
                process = self.start("cov g --out " + name.format(log.fileno()), **given)
                self.assertEqual(process.wait(), 0)
            expected += self.aniso("cov g").stdout
            self.assertEqual((self.folder / "out.csv").read_text(), expected, name)
