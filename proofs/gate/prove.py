"""The proof gate. Run from the project's root, it proves the library with Frama-C WP.

It fails on an unproved goal, a failed smoke test, a function or lemma that no proof covers, a
recursive definition that does not plainly decrease, and any difference between what Frama-C
assumed and proofs/trusted.txt. A lemma named *_ind is proved by induction on its variable k."""
import argparse
import dataclasses
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import acsl
import audit
import project
import report
import winners
from verdict import Verdict, judge
from wp import Prover


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--file", type=project.words, default=(), help="prove only these files")
    add("--function", type=project.words, default=(), help="only these functions")
    add("--clause", type=project.words, default=(), help="only the clauses or lemmas so named")
    add("--pass", dest="proof_pass", help="only this pass: real, or one of proofs/passes.ini")
    add("--no-smoke", action="store_true", help="skip the smoke tests")
    add("--fail-fast", action="store_true", help="leave a file at its first unproved goal")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="files to prove at once")
    add("--cache", type=Path, help="keep verdicts here, and redo only what changed")
    add("--dump", type=Path, help="write each file's log, with its goals, and the SMT files here")
    add("--report", type=Path, help="write what is proved here, and record the winning provers")
    return parser.parse_args()


def defined_in(unit: project.Unit, functions: tuple[str, ...]) -> tuple[str, ...]:
    """Those of `functions` that the unit has to prove."""
    own = {name for path in project.own_files(unit) for name in project.defined_functions(path)}
    return tuple(name for name in functions
                 if name in own and (not unit.functions or name in unit.functions))


def units_of(file: Path, units: list[project.Unit]) -> list[project.Unit]:
    """A header that serves one file is proved as a part of that file."""
    if not file.is_file():
        raise SystemExit(f"{file}: no such file")
    return [unit for unit in units if unit.file == file] or \
        [dataclasses.replace(unit, functions=functions) for unit in units
         if file in project.own_files(unit)
         and (functions := defined_in(unit, project.defined_functions(file)))] or \
        [project.Unit(file)]


def select_units(arguments: argparse.Namespace) -> list[project.Unit]:
    units = project.units()
    if arguments.file:
        units = [unit for name in arguments.file
                 for unit in units_of(Path(os.path.relpath(name)), units)]
    if arguments.proof_pass:
        units = [unit for unit in units if unit.proof_pass.name == arguments.proof_pass]
    if arguments.function:
        units = [dataclasses.replace(unit, functions=functions) for unit in units
                 if (functions := defined_in(unit, arguments.function))]
    elif arguments.clause and not arguments.file:
        units = [unit for unit in units if set(arguments.clause) & set(acsl.lemmas(unit.file))]
    if not units:
        raise SystemExit("nothing to prove matches that selection")
    return [dataclasses.replace(unit, clauses=arguments.clause) for unit in units]


def judge_all(prover: Prover, units: list[project.Unit], smoke: bool, jobs: int) -> list[Verdict]:
    # The longest files go first, so that no core is left with one at the end.
    by_size = sorted(units, key=lambda unit: -unit.file.stat().st_size)
    verdicts = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done in as_completed([pool.submit(judge, prover, unit, smoke) for unit in by_size]):
                verdicts.append(done.result())
                print(verdicts[-1], flush=True)
        finally:
            pool.shutdown(cancel_futures=True)
    return sorted(verdicts, key=lambda verdict: verdict.unit.label)


def main() -> int:
    arguments = parse_arguments()
    start = time.monotonic()
    units = select_units(arguments)
    whole = not (arguments.file or arguments.function or arguments.clause or arguments.proof_pass)
    smoke = not (arguments.no_smoke or arguments.clause)
    if arguments.report and not (whole and smoke):
        raise SystemExit("the report needs the whole gate, smoke tests included")
    faults = audit.source_faults(units, whole)
    if arguments.dump:
        arguments.dump.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        prover = Prover(Path(scratch), arguments.cache, arguments.dump, arguments.fail_fast)
        verdicts = judge_all(prover, units, smoke, arguments.jobs)
    for verdict in verdicts if arguments.dump else ():
        name = f"{verdict.unit.file.stem}.{verdict.unit.proof_pass.name}.log"
        (arguments.dump / name).write_text(verdict.run.log)
    failed = [verdict.unit.label for verdict in verdicts if verdict.faults]
    if whole and not failed:
        faults += audit.project_faults(verdicts)
    for fault in faults:
        print(f"refused: {fault}")
    for label in failed:
        print(f"not proved: {label}")
    if failed or faults:
        print("proofs: FAILED")
        return 1
    goals, tests = report.totals(verdicts)
    print(f"proofs: {goals} goals proved, {tests} smoke tests passed, "
          f"{time.monotonic() - start:.0f} s{'' if whole and smoke else ' (part of the gate)'}")
    if arguments.report:
        arguments.report.write_text(report.render(verdicts, prover.versions))
        winners.write((verdict.unit.proof_pass.name, verdict.run.winners) for verdict in verdicts)
    return 0


if __name__ == "__main__":
    sys.exit(main())
