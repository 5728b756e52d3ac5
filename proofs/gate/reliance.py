"""Checks that a pass about floating point assumes nothing that is only proved over the reals."""
import re
from collections.abc import Iterator
from pathlib import Path

import preprocessor
from project import Pass, included_files, words
from verdict import PROVED, Verdict
from wp import Property

# The one place where a pass and the one that it rests on may read differently: what is finite.
FINITENESS = Path("spec/core/matrix.acsl")


def postconditions(verdict: Verdict, function: str) -> list[Property]:
    return [row for row in verdict.run.properties
            if row.function == function and row.kind == "postcondition"]


def clause(row: Property) -> tuple[str, Path, int, str]:
    return row.function, row.file, row.line, row.text


def proved_clauses(verdicts: list[Verdict]) -> set[tuple[str, Path, int, str]]:
    return {clause(row) for verdict in verdicts for row in verdict.run.properties
            if row.status in PROVED}


def settled_functions(base: list[Verdict], verdicts: list[Verdict]) -> set[str]:
    """Those whose postconditions, as any pass reads them, are all proved in `base`."""
    proved = proved_clauses(base)
    return {name for verdict in base for name in verdict.run.audited} - {
        row.function for verdict in verdicts for row in verdict.run.properties
        if row.kind == "postcondition" and clause(row) not in proved}


def exact_functions(verdicts: list[Verdict], trusted: set[str]) -> set[str]:
    """Those that round and compare no double at any depth, so that every model reads them alike."""
    callees: dict[str, set[str]] = {}
    for verdict in verdicts:
        for function, called in verdict.run.calls.items():
            callees.setdefault(function, set()).update(called)
    exact = set(callees) - {name for verdict in verdicts for name in verdict.run.inexact}
    while spoilt := {name for name in exact if callees[name] - exact - trusted}:
        exact -= spoilt
    return exact


def reading_faults(proof_pass: Pass, base: list[Verdict]) -> Iterator[str]:
    """The same words must mean the same in both passes."""
    for verdict in base:
        defines = verdict.unit.proof_pass.defines
        switches = {re.split("=", flag[2:])[0]
                    for flag in set(defines.split()) ^ set(proof_pass.defines.split())}
        for path in included_files(verdict.unit.file, defines):
            used = switches & set(re.findall(r"\w+", preprocessor.code_of(path)))
            if used and path != FINITENESS:
                yield f"{path}: {min(used)} makes the passes {proof_pass.name} and " \
                    f"{proof_pass.rests_on} read it differently"


def pass_faults(proof_pass: Pass, verdicts: list[Verdict]) -> Iterator[str]:
    own = [verdict for verdict in verdicts if verdict.unit.proof_pass == proof_pass]
    base = [verdict for verdict in verdicts if verdict.unit.proof_pass.name == proof_pass.rests_on]
    trusted = set(words(proof_pass.trusts))
    exact = exact_functions(verdicts, trusted | settled_functions(base, verdicts))
    proved = proved_clauses(own + base) | {
        proof for proof in proved_clauses(verdicts) if proof[0] in exact}
    for verdict in own:
        for caller in verdict.run.audited:
            for callee in verdict.run.calls[caller] - trusted:
                if any(clause(row) not in proved for row in postconditions(verdict, callee)):
                    yield f"{verdict.unit.label}: {caller} assumes a postcondition of {callee} " \
                        "that is not proved in floating point"
    yield from reading_faults(proof_pass, base)


def faults(verdicts: list[Verdict]) -> list[str]:
    passes = {verdict.unit.proof_pass for verdict in verdicts if verdict.unit.proof_pass.rests_on}
    return sorted({fault for proof_pass in passes for fault in pass_faults(proof_pass, verdicts)})
