"""Checks across the whole project, which no single run of WP can make."""
import re
from collections import Counter
from pathlib import Path

import acsl
import cycles
import preprocessor
import reliance
from project import (Pass, Unit, annotated_files, compiled_functions, files_read, included_files,
                     library_sources, shared_headers)
from verdict import PROVED, Verdict
from wp import Property

TRUSTED = Path("proofs/trusted.txt")


def trusted_list() -> dict[str, str]:
    """Each trusted name, with its reason."""
    lines = (line.split(None, 1) for line in TRUSTED.read_text().splitlines())
    return {line[0]: " ".join(line[1:]) for line in lines if line and not line[0].startswith("#")}


def clause_key(row: Property) -> tuple[str, str]:
    """`assigns \\nothing` has no line of its own: it moves with the declaration or definition."""
    return row.function, row.text if row.text == "assigns \\nothing;" else f"{row.file}:{row.line}"


def assumed(verdicts: list[Verdict]) -> set[str]:
    """The axioms, and the functions with a clause that some unit assumes and none proves."""
    rows = [row for verdict in verdicts for row in verdict.run.properties]
    proved = {clause_key(row) for row in rows
              if row.status in PROVED and row.kind != "precondition"}
    contracts = {row.function for row in rows
                 if row.status == "Considered valid" and row.kind != "termination clause"
                 and clause_key(row) not in proved}
    # Frama-C's table has no rows for global properties, so axioms are read from the source.
    return contracts | {axiom for path in annotated_files() for axiom in acsl.axioms(path)}


def unchecked_promises() -> set[str]:
    """What the library tells the compiler about overlap, and Frama-C does not check."""
    read = {path for file in library_sources() for path in files_read(file)}
    return {word for path in read
            for word in re.findall(r"\b(?:restrict|ivdep)\b", preprocessor.code_of(path))}


def trust_faults(verdicts: list[Verdict]) -> list[str]:
    found, listed = assumed(verdicts) | unchecked_promises(), set(trusted_list())
    return [f"{name} is assumed, but is not in {TRUSTED}" for name in sorted(found - listed)] + \
        [f"{name} is in {TRUSTED}, but nothing assumes it" for name in sorted(listed - found)]


def framed_functions(verdict: Verdict) -> set[str]:
    """Those proved to terminate, and to keep to an `assigns` clause of their own, not a loop's."""
    rows = [row for row in verdict.run.properties if row.status in PROVED]
    heads = {row.function: row for row in rows if row.kind == "termination clause"}
    return {row.function for row in rows
            if row.kind == "assigns clause" and (head := heads.get(row.function))
            and (row.file != head.file or row.line <= head.line)}


def coverage_faults(verdicts: list[Verdict]) -> list[str]:
    """Every function that the compiler builds has its frame and its termination proved."""
    library = {*library_sources(), *shared_headers()}
    covered: set[tuple[Path, str]] = set()
    for verdict in verdicts:
        if verdict.unit.file not in library:
            continue
        framed = framed_functions(verdict)
        covered |= {(home, name) for home, name in compiled_functions(verdict.unit.file)
                    if name in framed}
    compiled = {function for file in library_sources() for function in compiled_functions(file)}
    trusted = trusted_list()
    return [f"{home}: {name} is compiled into the library, but its frame and termination are not "
            "proved" for home, name in sorted(compiled - covered) if name not in trusted]


def lemma_faults(verdicts: list[Verdict]) -> list[str]:
    homes = [(path, lemma) for path in annotated_files() for lemma in acsl.lemmas(path)]
    proved = {(verdict.unit.file, goal) for verdict in verdicts for goal in verdict.run.provers}
    return [f"{path}: lemma {lemma} is not proved" for path, lemma in homes
            if (path, f"lemma_{lemma}") not in proved] + \
        [f"the lemma name {lemma} is used {count} times"
         for lemma, count in Counter(lemma for _, lemma in homes).items() if count > 1]


def source_faults(units: list[Unit], whole: bool) -> list[str]:
    """What can be told from the text alone: of the units' files, or of the whole project."""
    code = [unit for unit in units if unit.file.parts[0] == "src" or unit.proof_pass != Pass()]
    read = {path for unit in units for path in included_files(unit.file, unit.proof_pass.defines)}
    read |= {path for unit in code for path in files_read(unit.file)}
    files = sorted(read | set(annotated_files() if whole else ()))
    faults = [fault for path in sorted(read) for fault in preprocessor.platform_faults(path)]
    faults += [fault for unit in code for fault in preprocessor.switch_faults(unit)]
    for path in files:
        faults += [f"{path}: `{word}` is not allowed" for word in acsl.unproved_forms(path)]
        faults += [f"{path}: {name} does not plainly decrease; write `k <= 0 ? base : step`, "
                   "recursing on k - 1" for name in acsl.doubtful_recursions(path)]
    return faults + cycles.faults(files)


def project_faults(verdicts: list[Verdict]) -> list[str]:
    return coverage_faults(verdicts) + lemma_faults(verdicts) + trust_faults(verdicts) + \
        reliance.faults(verdicts)
