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
    proof: Run
    smoke: Run | None

    @property
    def faults(self) -> list[str]:
        smoke = smoke_faults(self.smoke) if self.smoke else []
        return proof_faults(self.unit, self.proof) + smoke

    def __str__(self) -> str:
        proved, goals = self.proof.counts or (0, 0)
        passed, tests = self.smoke and self.smoke.counts or (0, 0)
        seconds = self.proof.seconds + (self.smoke.seconds if self.smoke else 0)
        head = (f"{self.unit.label:<48} {proved:4}/{goals:<4} goals {passed:3}/{tests:<3} smoke "
                f"{seconds:4.0f} s  {'FAILED' if self.faults else 'ok'}")
        return "\n    ".join([head, *self.faults])


def errors(run: Run) -> list[str]:
    lines = [line for line in run.log.splitlines() if not line.startswith("[rte")]
    return lines[-25:]


def proof_faults(unit: Unit, run: Run) -> list[str]:
    if run.counts is None:
        return errors(run)
    proved, goals = run.counts
    faults = [" ".join(warning.split()) for warning in SKIPPED.findall(run.log)]
    borrowed = borrowed_functions(unit)
    open_rows = [row for row in run.properties
                 if row.status not in SETTLED and row.function not in borrowed]
    if proved < goals:
        tried = [row for row in open_rows if row.status != "Ignored" and row.kind != "precondition"]
        faults += [f"unproved: {row}" for row in tried]
        faults += [f"goal: {goal}" for goal in run.unproved] or ["a goal is unproved"]
        faults += sorted(set(re.findall(r"\[Why3 Error\][^\n]*", run.log)))
    elif goals == 0:
        faults.append("no goal was generated")
    elif not unit.clauses:
        faults += [f"never tried: {row}" for row in open_rows if row.kind not in NOT_GOALS
                   and (not unit.functions or row.function in unit.functions)]
    return faults


def smoke_faults(run: Run) -> list[str]:
    if run.counts is None:
        return errors(run)
    # A prover that crashes finds no contradiction, which must not pass for a healthy test.
    crashes = sorted(set(re.findall(r"\[Why3 Error\][^\n]*", run.log)))
    if run.counts[0] == run.counts[1]:
        return crashes
    places = re.findall(r"^\[wp\] (\S+:\d+): Warning: Failed smoke-test", run.log, re.M)
    names = re.findall(r"^\[wp\] \[(?!Passed)\w+\] Smoke-test typed_(?:real_)?(\w+)", run.log, re.M)
    return [f"smoke test failed (dead code or a contradiction): {what}"
            for what in places + names or ["see the log"]]


def judge(prover: Prover, unit: Unit, smoke: bool) -> Verdict:
    proof = prover.prove(unit)
    # An unproved assertion is still assumed, so smoke tests mean little until all goals pass.
    wanted = smoke and unit.file.suffix != ".acsl" and not proof_faults(unit, proof)
    return Verdict(unit, proof, prover.smoke(unit) if wanted else None)
