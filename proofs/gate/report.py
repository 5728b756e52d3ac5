"""Writes reports/proofs.md from the verdicts of a whole run of the gate."""
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import acsl
import audit
from project import Pass, Unit
from verdict import PROVED, Verdict

INTRODUCTION = """# What is proved
`make proof-report` writes this page. [The manual](../docs/proofs.md) says what the proofs mean.

**{goals} goals are proved, with none left open,** and {tests} smoke tests find no dead code or
contradiction. Every function counted here is memory safe, overflows no integer, writes only what
its contract lists and terminates. The proofs are over the reals, unless their row says otherwise.

{summary}
A promise is the result that a public header states, under `behavior promise:`. The proofs trust the
{trusted} entries below, and the default build also trusts `src/linalg/openblas`.

Tools: {versions}.

## Trusted
{assumptions}
## By file
"Postconditions" names the clauses that are proved besides safety. Of the provers, qed is WP's
simplifier, and an induction hands its cases to the others.
"""


def totals(verdicts: list[Verdict]) -> tuple[int, int]:
    """Goals and smoke tests."""
    return (sum(verdict.run.proved for verdict in verdicts),
            sum(len(verdict.run.smoke_tests) for verdict in verdicts))


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n"
                   for line in lines)


def goal_cells(provers: list[str]) -> list[str]:
    counts = Counter(provers).most_common()
    return [str(len(provers)), ", ".join(f"{prover} {count}" for prover, count in counts)]


def postconditions(verdict: Verdict, function: str) -> str:
    labels = [re.match(r"(\w+):", row.text) for row in verdict.run.properties
              if row.function == function and row.kind == "postcondition"]
    named = list(dict.fromkeys(label[1] for label in labels if label))
    unnamed = sum(label is None for label in labels)
    return ", ".join(named + [f"{unnamed} unnamed"] * (unnamed > 0)) or "none"


def part_of(unit: Unit) -> str:
    if unit.proof_pass != Pass():
        return unit.proof_pass.about
    family = unit.file.parts[:3 if unit.file.parts[1] == "kernels" else 2]
    return f"`{Path(*family)}`" if unit.file.suffix != ".acsl" else "lemmas"


def summary_row(part: str, verdicts: list[Verdict]) -> list[str]:
    functions = {(row.file, row.function) for verdict in verdicts for row in verdict.run.properties
                 if row.kind == "termination clause" and row.status in PROVED}
    goals = [goal for verdict in verdicts for goal in verdict.run.provers]
    promised = {goal.partition("_promise_")[0] for goal in goals if "_promise_ensures" in goal}
    counts = len(functions), sum(goal.startswith("lemma_") for goal in goals), *totals(verdicts)
    return [part, *map(str, counts), ", ".join(f"`{name}`" for name in sorted(promised))]


def summary(verdicts: list[Verdict]) -> str:
    parts: dict[str, list[Verdict]] = {}
    for verdict in sorted(verdicts, key=lambda verdict: verdict.unit.proof_pass != Pass()):
        parts.setdefault(part_of(verdict.unit), []).append(verdict)
    return table(["Part", "Functions", "Lemmas", "Goals", "Smoke tests", "Promises proved"],
                 (summary_row(*part) for part in parts.items()))


def section(verdict: Verdict, listed: set[tuple[str, str, str]]) -> str:
    """`listed` keeps a header's inline function from appearing under every file that uses it."""
    homes = {row.function: str(row.file) for row in verdict.run.properties
             if row.kind == "termination clause"}
    provers: dict[str, list[str]] = {}
    for goal, prover in verdict.run.provers.items():
        owner = max((name for name in homes if goal.startswith(f"{name}_")), key=len, default="")
        provers.setdefault(owner, []).append(prover)
    rows = []
    for function in sorted(provers.keys() - {""}):
        key = (verdict.unit.proof_pass.name, homes[function], function)
        if key not in listed:
            listed.add(key)
            rows.append([f"`{function}`", postconditions(verdict, function),
                         *goal_cells(provers[function])])
    if "" in provers:
        rows.append(["lemmas", ", ".join(acsl.lemmas(verdict.unit.file)), *goal_cells(provers[""])])
    return f"\n### {verdict.unit.file}, {verdict.unit.proof_pass.about}\n" + \
        table(["Function", "Postconditions", "Goals", "Provers"], rows)


def render(verdicts: list[Verdict], versions: list[str]) -> str:
    goals, tests = totals(verdicts)
    trusted = [[f"`{name}`", reason] for name, reason in audit.trusted_list().items()]
    listed: set[tuple[str, str, str]] = set()
    library_first = sorted(verdicts, key=lambda verdict: verdict.unit.file.parts[0] != "src")
    return INTRODUCTION.format(
        goals=goals, tests=tests, summary=summary(library_first), trusted=len(trusted),
        versions=", ".join(versions), assumptions=table(["Name", "What is assumed"], trusted)
    ) + "".join(section(verdict, listed) for verdict in library_first)
