"""Writes reports/proofs.md from the verdicts of a whole run of the gate."""
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import acsl
import audit
from verdict import Verdict

INTRODUCTION = """# What is proved
`make proof-report` writes this page. [The manual](../docs/proofs.md) says what the proofs mean.

{goals} goals are proved, with none left open, and {tests} smoke tests pass. Tools: {versions}.

Each function below is proved, in its section's model of arithmetic, to be memory safe, to overflow
no integer, to write only what its contract lists and to terminate. "Postconditions" names what else
is proved; the contracts stand in the headers. Qed is WP's simplifier, and Script an induction whose
cases go to the other provers.

## Trusted
The default build trusts `src/linalg/openblas` to meet the seam's contracts, which the portable back
end is proved to meet. Both builds trust these:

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
    return f"\n## {verdict.unit.file}, {verdict.unit.proof_pass.about}\n" + \
        table(["Function", "Postconditions", "Goals", "Provers"], rows)


def render(verdicts: list[Verdict], versions: list[str]) -> str:
    goals, tests = totals(verdicts)
    trusted = [[f"`{name}`", reason] for name, reason in audit.trusted_list().items()]
    listed: set[tuple[str, str, str]] = set()
    library_first = sorted(verdicts, key=lambda verdict: verdict.unit.file.parts[0] != "src")
    return INTRODUCTION.format(goals=goals, tests=tests, versions="; ".join(versions)) + \
        table(["Name", "What is assumed"], trusted) + \
        "".join(section(verdict, listed) for verdict in library_first)
