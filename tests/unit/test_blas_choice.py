"""The build takes the portable back end when the OpenBLAS that it finds must not be used."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def plan_with(version, more=""):
    """What make would do, given such a cblas.h."""
    with tempfile.TemporaryDirectory() as folder:
        header = f'#define OPENBLAS_VERSION " OpenBLAS {version} "\n{more}'
        Path(folder, "cblas.h").write_text(header)
        command = ["make", "-n", "library", f"BUILD={folder}/build", f"BLAS_CFLAGS=-I{folder}"]
        return subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, check=True,
                              stdout=subprocess.PIPE, text=True).stdout


class Choice(unittest.TestCase):
    def test_an_unsound_one_is_passed_over(self):
        for plan, cause in [(plan_with("0.3.20"), "OpenBLAS 0.3.20 computes wrong products"),
                            (plan_with("0.3.9.dev"), "OpenBLAS 0.3.9 computes wrong products"),
                            (plan_with("0.3.28", "#define OPENBLAS_USE64BITINT\n"), "64-bit")]:
            self.assertIn(cause, plan)
            self.assertIn("portable/backend.c", plan)
            self.assertNotIn("-lopenblas", plan)

    def test_a_sound_one_is_linked(self):
        for version in "0.3.21", "0.4.0", "1.0.0.dev":
            plan = plan_with(version)
            self.assertIn("-lopenblas", plan)
            self.assertNotIn("portable/backend.c", plan)
