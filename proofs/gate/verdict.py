"""Judges one unit: every goal proved, every smoke test passed, and nothing skipped."""
import re
from dataclasses import dataclass

from project import Unit, borrowed_functions
from wp import Prover, Run

# "Partially proven" rests on a property that is open here, and is reported in its own right.
PROVED = ("Valid", "Partially proven")
SETTLED = (*PROVED, "Considered valid")
# Rows that are no goals of the unit: callers owe a precondition, and a lemma's own file proves it.
NOT_GOALS = ("precondition", "lemma", "behavior", "behavior assumption", "axiomatic", "from clause")
# WP carries on after these, with a contract that no longer says what it seems to.
SKIPPED = re.compile(r"^\[(?:wp|kernel)[^\n]*\n?[^\n]*(?:Missing assigns|not yet implemented|"
                     r"[Ii]gnor(?:ed|ing)(?! non-existing function)|"
                     r"Cast with incompatible|Neither code nor spec|"
                     r"Calling undeclared|Skipped RTE guards: (?!unaligned|invalid function))"
                     r"[^\n]*", re.M)


@dataclass(frozen=True)
class Verdict:
    unit: Unit
    run: Run

    @property
    def faults(self) -> list[str]:
        return proof_faults(self.unit, self.run) or smoke_faults(self.run)

    def __str__(self) -> str:
        proved, tests = self.run.proved, len(self.run.smoke_tests)
        goals, passed = proved + len(self.run.unproved), tests - len(smoke_faults(self.run))
        head = (f"{self.unit.label:<48} {proved:4}/{goals:<4} goals {passed:3}/{tests:<3} smoke "
                f"{self.run.seconds:4.0f} s  {'FAILED' if self.faults else 'ok'}")
        return "\n    ".join([head, *self.faults])


def proof_faults(unit: Unit, run: Run) -> list[str]:
    if run.aborted:
        return [line for line in run.log.splitlines() if not line.startswith("[rte")][-25:]
    faults = [f"refused: {refusal}" for refusal in run.refusals]
    faults += [" ".join(warning.split()) for warning in SKIPPED.findall(run.proof_log)]
    borrowed = borrowed_functions(unit)
    open_rows = [row for row in run.properties
                 if row.status not in SETTLED and row.function not in borrowed]
    if run.unproved:
        tried = [row for row in open_rows if row.status != "Ignored" and row.kind != "precondition"]
        faults += [f"unproved: {row}" for row in tried] + [f"goal: {goal}" for goal in run.unproved]
        faults += sorted(set(re.findall(r"\[Why3 Error\][^\n]*", run.log)))
    elif not run.proved:
        faults.append("no goal was generated")
    elif not unit.clauses:
        faults += [f"never tried: {row}" for row in open_rows if row.kind not in NOT_GOALS
                   and (not unit.functions or row.function in unit.functions)]
    return faults


def smoke_faults(run: Run) -> list[str]:
    # A prover that breaks finds no contradiction, which must not pass for a healthy test.
    return [f"smoke test failed (dead code, or a contradiction here or earlier): {place}: {name}"
            if outcome == "failed" else f"the prover of the smoke test at {place} {outcome}"
            for name, place, outcome in run.smoke_tests if outcome != "passed"]


def judge(prover: Prover, unit: Unit, smoke: bool) -> Verdict:
    return Verdict(unit, prover.prove(unit, smoke and unit.file.suffix != ".acsl"))
