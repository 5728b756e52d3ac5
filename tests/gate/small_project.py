"""A small sound project, for the gate's tests to spoil."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GATE = Path(__file__).resolve().parents[2] / "proofs" / "gate"
sys.path.insert(0, str(GATE))

KERNEL = """\
/*@ assigns \\nothing; ensures \\result >= 0; */
int outside(void);

/*@ requires 0 <= n <= 9;
    assigns \\nothing;
    ensures doubled: \\result == 2 * n; */
int twice(int n) {
  if (outside() > 3) return 2 * n;
  return n + n;
}
"""


class GateTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("src/kernels/twice.c", KERNEL)
        self.write("proofs/trusted.txt", "# a comment\noutside  is never negative\n")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def gate(self, *options, environment=None):
        return subprocess.run([sys.executable, "-B", GATE / "prove.py", *options], cwd=self.root,
                              capture_output=True, text=True, env=environment)

    def assert_passes(self, *options):
        done = self.gate(*options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def assert_fails(self, message, *options):
        done = self.gate(*options)
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertIn(message, done.stdout + done.stderr)
