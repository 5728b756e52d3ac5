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
from project import INCLUDES, Unit, borrowed_functions, included_files

PROVERS = Path(__file__).resolve().parent.parent / "provers"
ONLY_SMOKE = "-@ensures,-@assigns,-@assert,-@check,-@invariant,-@variant,-@requires,-@lemma," \
    "-@terminates,-@exits,-@complete_behaviors,-@disjoint_behaviors"
# Simplifications that cannot close a healthy smoke test, and take a quarter of its time.
LIGHT_QED = [f"-wp-no-{step}" for step in ("pruning", "filter", "reduce", "ground", "parasite",
                                           "core")]
# The provers stop on their own resource limits. This one only has to stay out of their way.
WALL_SECONDS = "900"
GOAL = re.compile(r"^\[wp\] \[([^\] ]+)[^\]]*\] Goal typed_(?:real_)?(\w+)( : Valid)?", re.M)
SUMMARY = re.compile(r"^\[wp\] Proved goals: *(\d+) / (\d+)", re.M)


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
    """The output of one Frama-C process."""
    log: str
    properties: list[Property]
    seconds: float

    @property
    def counts(self) -> tuple[int, int] | None:
        """Goals proved and goals in all, or None if Frama-C did not get that far."""
        summary = SUMMARY.search(self.log)
        if summary:
            return int(summary[1]), int(summary[2])
        return (0, 0) if "No goal generated" in self.log and "aborted" not in self.log else None

    @property
    def provers(self) -> dict[str, str]:
        """The prover of each proved goal."""
        return {goal: prover for prover, goal, valid in GOAL.findall(self.log) if valid}

    @property
    def unproved(self) -> list[str]:
        return [goal for _, goal, valid in GOAL.findall(self.log) if not valid]


def read_properties(report: str) -> list[Property]:
    # A property's text may run over several lines, and only a row's first line holds tabs.
    rows = [row.split("\t") for row in re.split(r"\n(?=[^\n]*\t)", report)[1:]]
    return [Property(Path(os.path.normpath(Path(folder, file))), int(line), function, kind, status,
                     " ".join(text.split()))
            for folder, file, line, function, kind, status, text in rows]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except FileNotFoundError:
        raise SystemExit(f"{command[0]} is not installed; `make setup` installs it") from None


class Prover:
    """Holds the provers' configuration and the caches: of whole runs, and WP's own of goals."""

    def __init__(self, scratch: Path, cache: Path | None, dump: Path | None = None,
                 fail_fast: bool = False) -> None:
        self.scratch, self.dump, self.fail_fast = scratch, dump, fail_fast
        data = output_of("why3", "--print-datadir")
        setup = {path.name: path.read_text() for path in sorted(PROVERS.iterdir())}
        for name, text in setup.items():
            text = text.replace("@WHY3@", data).replace("@DIR@", str(scratch))
            (scratch / name.removesuffix(".in")).write_text(text)
        heap = scratch / "heap.cmxs"
        output_of("ocamlopt", "-shared", "-o", str(heap), str(scratch / "heap.ml"))
        self.plugins = ["-no-autoload-plugins", "-load-module",
                        f"{heap},frama-c-wp,frama-c-rtegen,frama-c-report"]
        self.versions = [f"Frama-C {output_of('frama-c', '-version')}"] + [
            output_of(tool, "--version").splitlines()[0].removeprefix("This is ")
            for tool in ("why3", "z3", "cvc5")]
        self.cache = cache and cache / digest(*setup.values(), *self.versions)
        if self.cache:
            (self.cache / "goals").mkdir(parents=True, exist_ok=True)

    def prove(self, unit: Unit) -> Run:
        # A lemma is proved once, in the file where it stands.
        foreign = [f"-{lemma}" for path in included_files(unit.file, unit.proof_pass.defines)[1:]
                   for lemma in acsl.lemmas(path)]
        selection = ",".join(unit.clauses or foreign)
        return self.run(unit, ["-wp-prover", unit.proof_pass.provers, f"-wp-prop={selection}"])

    def smoke(self, unit: Unit) -> Run:
        # A healthy smoke test exhausts every prover that it meets, so it gets only one.
        options = ["-wp-prover", unit.proof_pass.smoke_prover, "-wp-smoke-tests", *LIGHT_QED,
                   "-wp-smoke-timeout", WALL_SECONDS, f"-wp-prop={ONLY_SMOKE}"]
        # WP's test of a call passes whenever the callee might exit, so it cannot fail here. The
        # statement after the call is tested instead, as dead code.
        return self.run(unit, [*options, "-wp-no-smoke-dead-call"])

    def run(self, unit: Unit, selection: list[str]) -> Run:
        options = [
            f"-cpp-extra-args={' '.join(INCLUDES)} {unit.proof_pass.defines}", "-machdep", "x86_64",
            "-warn-unsigned-overflow",
            "-warn-special-float", "none", "-wp", "-wp-rte", "-wp-model", unit.proof_pass.model,
            "-wp-definitions-terminate", "-wp-declarations-terminate", "-wp-par", "1",
            "-wp-timeout", WALL_SECONDS, *selection]
        if unit.file.suffix != ".h":
            options.append("-remove-unused-specified-functions")
        if borrowed := borrowed_functions(unit):
            # Frama-C has dropped those that the file does not call, and must not mind their names.
            options = ["-permissive", *options, "-wp-skip-fct", ",".join(borrowed)]
        if unit.functions:
            options += ["-wp-fct", ",".join(unit.functions)]
        sources = [path.read_text() for path in included_files(unit.file, unit.proof_pass.defines)]
        stored = self.cache and self.cache / digest(str(unit.file), *options, *sources)
        if stored and stored.exists() and not self.dump:
            log, report = stored.read_text().split("\0")
            return Run(log, read_properties(report), 0)
        start = time.monotonic()
        log, report = self.frama_c(unit, options)
        run = Run(log, read_properties(report), time.monotonic() - start)
        if stored and run.counts and run.counts[0] == run.counts[1]:
            partial = stored.with_suffix(f".{os.getpid()}")
            partial.write_text(f"{log}\0{report}")
            partial.replace(stored)
        return run

    def frama_c(self, unit: Unit, options: list[str]) -> tuple[str, str]:
        session = Path(tempfile.mkdtemp(dir=self.scratch))
        (session / "script").mkdir()
        for lemma in acsl.lemmas(unit.file):
            if lemma.endswith("_ind"):
                script = session / "script" / f"lemma_{lemma}.json"
                script.write_text((PROVERS / "induction.json").read_text())
        source = unit.file
        if source.suffix != ".c":
            source = session / "unit.c"
            source.write_text(f'#include "{unit.file}"\n')
        cache = ["-wp-cache", "none"]
        if self.cache:
            cache = ["-wp-cache", "update", "-wp-cache-dir", str(self.cache / "goals")]
        dump = ["-wp-out", str(self.dump), "-wp-print"] if self.dump else []
        report = session / "report.csv"
        log = ""
        with subprocess.Popen(
                ["frama-c", *self.plugins, str(source), *options, *cache, *dump,
                 "-wp-session", str(session),
                 "-then", "-report-untried", "-report-csv", str(report)],
                env={**os.environ, "WHY3CONFIG": str(self.scratch / "why3.conf"),
                     "PWD": os.getcwd()},
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            for line in process.stdout or ():
                log += line
                if self.fail_fast and (goal := GOAL.match(line)) and not goal[3]:
                    process.terminate()
                    return f"{line}[wp] Proved goals: 0 / 1", ""
        if process.returncode:
            return SUMMARY.sub("", log) + "\nFrama-C aborted", ""
        return log, report.read_text()
