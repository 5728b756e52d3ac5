"""`make setup`, on a made-up system that has nothing installed."""
import os
import subprocess
from pathlib import Path

from harness import PATIENCE, LabTest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = {
    "dpkg-query": "exit 1",
    "sudo": 'exec "$@"',
    "apt-cache": 'case "$*" in *frama-c*) ;; *cvc5) echo "Candidate: (none)" ;;'
                 ' *) echo "Candidate: 1.0" ;; esac',
    "apt-get": '[ "$1" = update ] || echo "$@" >"$INSTALLED"'}


class Setup(LabTest):
    def make_setup(self, *words, tools=TOOLS):
        for name, script in tools.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        log = self.write("installed", "")
        run = subprocess.run(
            ["make", "setup", *words], cwd=ROOT,
            env={"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}", "INSTALLED": str(log)},
            capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run

    def installed(self, *words):
        """The packages that `make setup WORDS` installs. The goals themselves do nothing."""
        goals = [word for word in words if "=" not in word]
        self.notes = self.make_setup(*words, *(f"--old-file={goal}" for goal in goals)).stderr
        log = (self.folder / "installed").read_text()
        return {word for word in log.split()[1:] if not word.startswith("-")}

    def test_a_goal_sees_the_packages_that_were_just_installed(self):
        old = self.write("offered/cblas.h", '#define OPENBLAS_VERSION " OpenBLAS 0.3.20 "\n')
        run = self.make_setup("library", "--old-file=library", "help",
                              f"BLAS_CFLAGS=-I{self.folder}",
                              tools={**TOOLS, "apt-get": f"cp '{old}' '{self.folder}'"})
        self.assertIn("building the portable back end instead", run.stdout)

    def test_a_goal_gets_only_what_it_needs(self):
        self.assertEqual(self.installed("library", "BACKEND=portable"),
                         {"gcc", "make", "libc6-dev", "pkg-config"})
        figures, tests = self.installed("figures"), self.installed("test")
        self.assertEqual(self.notes, "")
        self.assertLess({"gnuplot-nox", "dataset-fashion-mnist", "libopenblas-dev"}, figures)
        self.assertLess(figures, tests)
        self.assertIn("libcmocka-dev", tests - figures)
        self.assertFalse(tests & {"z3", "clang", "gcovr"})

    def test_what_the_system_lacks_is_listed_and_the_rest_installed(self):
        everything = self.installed()
        self.assertIn("does not offer cvc5 frama-c-base;", self.notes)
        self.assertFalse(everything & {"cvc5", "frama-c-base"})
        self.assertIn("z3", everything)
        goals = subprocess.check_output(["make", "help"], cwd=ROOT, text=True,
                                        env={"PATH": os.environ["PATH"]})
        self.assertEqual(self.installed(*(line.split()[0] for line in goals.splitlines()
                                          if line.split()[0] != "setup")), everything)
