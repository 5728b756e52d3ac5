"""The record of which prover to try first on a goal. A wrong entry costs time, never a verdict."""
from collections.abc import Iterable
from pathlib import Path

RECORD = Path("proofs/winners.txt")
HEAD = """\
# Each goal that the gate's first attempt leaves open: its pass, its name and the prover that closes
# it, which is then tried first. `make proof-report` writes this file.
"""


def read() -> dict[str, dict[str, str]]:
    """For each pass, the prover of each goal."""
    passes: dict[str, dict[str, str]] = {}
    for line in RECORD.read_text().splitlines() if RECORD.exists() else ():
        match line.split():
            case [proof_pass, goal, prover] if goal.isidentifier() and prover.isidentifier():
                passes.setdefault(proof_pass, {})[goal] = prover
    return passes


def write(runs: Iterable[tuple[str, dict[str, str]]]) -> None:
    """Takes the pass and the winners of each run."""
    lines = {f"{proof_pass} {goal} {prover}\n"
             for proof_pass, winners in runs for goal, prover in winners.items()}
    RECORD.write_text(HEAD + "".join(sorted(lines)))
