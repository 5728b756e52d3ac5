"""Runs Frama-C WP on one unit, and reads its verdicts."""
import hashlib
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import acsl
import tools
import winners
from project import INCLUDES, Unit, borrowed_functions, included_files

# The smoke tests alone, without the simplifications that cannot close a healthy one. WP's test of a
# call passes whenever the callee might exit, so the statement after it is tested instead. With
# nothing else selected, WP would pass over a function that has no precondition: hence termination.
SMOKE = ["-wp-smoke-tests", "-wp-no-smoke-dead-call",
         "-wp-prop=-@ensures,-@assigns,-@assert,-@check,-@invariant,-@variant,-@requires,-@lemma,"
         "-@exits,-@complete_behaviors,-@disjoint_behaviors",
         *(f"-wp-no-{step}" for step in ("pruning", "filter", "reduce", "ground", "parasite",
                                         "core"))]
# The provers stop on their own resource limits. This one only has to stay out of their way.
WALL_SECONDS = "900"
# What the plug-in prints.
GOAL = re.compile(r"^\[gate\] Goal (\w+): (\w+)$", re.M)
WINNER = re.compile(r"^\[gate\] Winner (\w+): (\w+)$", re.M)
SMOKE_TEST = re.compile(r"^\[gate\] Smoke test (\w+) at (\S+): (.*)$", re.M)
REFUSAL = re.compile(r"^\[gate\] Refused at (.*)$", re.M)
CALLS = re.compile(r"^\[gate\] Function (\w+) calls:(.*(?:\n  .*)*)", re.M)
AUDITED = re.compile(r"^\[gate\] Function (\w+) has goals$", re.M)
INEXACT = re.compile(r"^\[gate\] Function (\w+) rounds or compares$", re.M)
FINISHED = "[gate] Finished\n"


@dataclass(frozen=True)
class Property:
    """A row of Frama-C's own report."""
    file: Path
    line: int
    function: str
    kind: str
    status: str
    text: str

    def __str__(self) -> str:
        text = self.text if len(self.text) <= 110 else self.text[:107] + "..."
        return f"{self.file}:{self.line}: {self.function or 'global'}: {self.kind}: {text}"


@dataclass(frozen=True)
class Run:
    """The output of one Frama-C process: the proofs, and then any smoke tests."""
    log: str
    properties: list[Property]
    seconds: float

    @property
    def proof_log(self) -> str:
        return self.log.partition(FINISHED)[0]

    @property
    def provers(self) -> dict[str, str]:
        """The prover of each proved goal."""
        return {goal: prover for goal, prover in GOAL.findall(self.log) if prover != "unproved"}

    @property
    def unproved(self) -> list[str]:
        return [goal for goal, prover in GOAL.findall(self.log) if prover == "unproved"]

    @property
    def proved(self) -> int:
        """WP settles some goals from the control flow alone, and hands those to no prover."""
        return len(self.provers) + self.proof_log.count("[wp] [CFG] Goal ")

    @property
    def winners(self) -> dict[str, str]:
        """The goals that the first attempt leaves open, each with the prover that closes it."""
        return dict(WINNER.findall(self.log))

    @property
    def smoke_tests(self) -> list[tuple[str, str, str]]:
        """The name, place and outcome of each."""
        evident = re.findall(r"^\[wp\] (\S+:\d+): Warning:\s+Failed smoke-test", self.log, re.M)
        return SMOKE_TEST.findall(self.log) + [("unreachable", at, "failed") for at in evident]

    @property
    def refusals(self) -> list[str]:
        return list(dict.fromkeys(REFUSAL.findall(self.log)))

    @property
    def audited(self) -> set[str]:
        """The functions that this run proves, ghosts aside."""
        return set(AUDITED.findall(self.proof_log)) & set(self.calls)

    @property
    def calls(self) -> dict[str, set[str]]:
        """Those functions and the ones that they reach, each with its callees."""
        return {function: set(called.split()) for function, called in CALLS.findall(self.log)}

    @property
    def inexact(self) -> set[str]:
        """Those among them that round or compare a double themselves."""
        return set(INEXACT.findall(self.log))

    @property
    def aborted(self) -> bool:
        return FINISHED not in self.log


def read_properties(report: str) -> list[Property]:
    # A property's text may run over several lines, and only a row's first line holds tabs.
    rows = [row.split("\t") for row in re.split(r"\n(?=[^\n]*\t)", report)[1:]]
    return [Property(Path(os.path.normpath(Path(folder, file))), int(line), function, kind, status,
                     " ".join(text.split()))
            for folder, file, line, function, kind, status, text in rows]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


class Prover:
    """Holds the provers' configuration and the caches: of whole runs, and WP's own of goals."""

    def __init__(self, scratch: Path, cache: Path | None, dump: Path | None = None,
                 fail_fast: bool = False) -> None:
        self.scratch, self.dump, self.fail_fast = scratch, dump, fail_fast
        self.versions = tools.checked_versions()
        self.environment = tools.configure_provers(scratch)
        self.plugins = tools.build_plugin(scratch)
        self.winners = winners.read()
        self.cache = cache and cache / digest(*tools.texts(tools.PROVERS), *self.versions)
        if self.cache:
            (self.cache / "goals").mkdir(parents=True, exist_ok=True)

    def prove(self, unit: Unit, smoke: bool) -> Run:
        if not self.cache or self.dump:
            return self.frama_c(unit, smoke)[0]
        sources = [path.read_text() for path in included_files(unit.file, unit.proof_pass.defines)]
        stored = self.cache / digest(str(unit.file), *proof_options(unit), *sources,
                                     *(smoke_options(unit) if smoke else []),
                                     *tools.texts(tools.PLUGIN))
        if stored.exists():
            log, report = stored.read_text().split("\0")
            return Run(log, read_properties(report), 0)
        run, report = self.frama_c(unit, smoke)
        if not run.aborted and not run.unproved and \
                all(outcome == "passed" for _, _, outcome in run.smoke_tests):
            partial = stored.with_suffix(f".{os.getpid()}")
            partial.write_text(f"{run.log}\0{report}")
            partial.replace(stored)
        return run

    def frama_c(self, unit: Unit, smoke: bool) -> tuple[Run, str]:
        """The run, and Frama-C's report as it wrote it."""
        session = Path(tempfile.mkdtemp(dir=self.scratch))
        (session / "script").mkdir()
        for lemma in acsl.lemmas(unit.file):
            if lemma.endswith("_ind"):
                script = session / "script" / f"lemma_{lemma}.json"
                script.write_text((tools.PROVERS / "induction.json").read_text())
        source = unit.file
        if source.suffix != ".c":
            source = session / "unit.c"
            source.write_text(f'#include "{unit.file}"\n')
        cache = ["-wp-cache", "none"]
        if self.cache:
            cache = ["-wp-cache", "update", "-wp-cache-dir", str(self.cache / "goals")]
        dump = ["-wp-out", str(self.dump), "-gate-print"] if self.dump else []
        first = ",".join(map(":".join, self.winners.get(unit.proof_pass.name, {}).items()))
        report = session / "report.csv"
        command = ["frama-c", *self.plugins, str(source), *proof_options(unit), *cache, *dump,
                   f"-gate-winners={first}", "-wp-session", str(session),
                   "-then", "-report-untried", "-report-csv", str(report),
                   *(["-then", "-report-csv=", *smoke_options(unit)] if smoke else [])]
        log, start = "", time.monotonic()
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True) as process:
            for line in process.stdout or ():
                log += line
                if self.fail_fast and (goal := GOAL.match(line)) and goal[2] == "unproved":
                    process.terminate()
                    return Run(log + FINISHED, [], time.monotonic() - start), ""
        if process.returncode or log.count(FINISHED) != 1 + smoke:
            return Run(log.replace(FINISHED, "") + "Frama-C aborted", [], 0), ""
        rows = report.read_text()
        return Run(log, read_properties(rows), time.monotonic() - start), rows


def selected_functions(unit: Unit) -> list[str]:
    if borrowed := borrowed_functions(unit):
        # Frama-C has dropped those that the file does not call, and must not mind their names.
        return ["-permissive", "-wp-skip-fct", ",".join(borrowed)]
    return ["-wp-fct", ",".join(unit.functions)] if unit.functions else []


def proof_options(unit: Unit) -> list[str]:
    # A lemma is proved once, in the file where it stands.
    foreign = [f"-{lemma}" for path in included_files(unit.file, unit.proof_pass.defines)[1:]
               for lemma in acsl.lemmas(path)]
    return [f"-cpp-extra-args={' '.join(INCLUDES)} {unit.proof_pass.defines}", "-machdep", "x86_64",
            "-warn-unsigned-overflow", "-warn-special-float", "none",
            *(["-remove-unused-specified-functions"] if unit.file.suffix != ".h" else []),
            "-wp", "-wp-rte", "-wp-model", unit.proof_pass.model, "-wp-definitions-terminate",
            "-wp-declarations-terminate", "-wp-par", "1", "-wp-timeout", WALL_SECONDS,
            "-wp-smoke-timeout", WALL_SECONDS, "-wp-prover", "none", *selected_functions(unit),
            f"-wp-prop={','.join(unit.clauses or foreign)}",
            "-gate-provers", unit.proof_pass.provers, *unit.proof_pass.options.split()]


def smoke_options(unit: Unit) -> list[str]:
    # A healthy smoke test exhausts every prover that it meets, so it gets only one.
    return ["-wp", *SMOKE, *selected_functions(unit), "-gate-provers", unit.proof_pass.smoke_prover]
