"""The examples of the manual run as they are printed."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def test_the_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False,
                                     encoding="utf-8", optionflags=doctest.ELLIPSIS, report=False)
    assert tried > 10 and not failed


def test_the_example_learns_and_has_a_bound():
    printed = subprocess.run([sys.executable, ROOT / "examples/torch_sgld.py", "--steps", "100"],
                             check=True, text=True, stdout=subprocess.PIPE).stdout
    error, gap = re.search(r"step 100 .*test error (\S+).*gap ≤ (\S+)", printed, re.S).groups()
    assert float(error) < 0.5 and 0 < float(gap) < 1
