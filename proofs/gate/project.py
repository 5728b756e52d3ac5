"""What there is to prove: the files, the passes over them and the functions that they define.

Paths are relative to the project's root, which is the working directory."""
import configparser
import functools
import os
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import acsl

INCLUDES = ("-Isrc/include", "-Isrc", "-I.")
# A function's name, its parameters, any ghost parameters and its opening brace.
DEFINITION = re.compile(r"\b(\w+)\s*\([^;{}()]*\)\s*(?:/\*@ ghost\s*\([^()]*\)\s*\*/\s*)?\{")
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
KEYWORDS = ("if", "for", "while", "switch", "return")
PASSES = Path("proofs/passes.ini")


@dataclass(frozen=True)
class Pass:
    """One way to read the source: a model of arithmetic, and the provers for it."""
    name: str = "real"
    about: str = "over the reals"
    model: str = "real"
    provers: str = "z3uf,z3qf,z3nl,cvc5"
    smoke_prover: str = "z3quick"
    defines: str = ""
    options: str = ""
    rests_on: str = ""
    trusts: str = ""


@dataclass(frozen=True)
class Unit:
    """One run of Frama-C. With no functions or clauses named, it covers the whole file."""
    file: Path
    proof_pass: Pass = Pass()
    functions: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        suffix = "" if self.proof_pass == Pass() else f" ({self.proof_pass.name})"
        return f"{self.file}{suffix}"


def words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def library_sources() -> list[Path]:
    """Every C file of the library but the OpenBLAS back end, which is trusted."""
    return sorted(path for folder in ("src/kernels", "src/linalg")
                  for path in Path(folder).rglob("*.c") if "openblas" not in path.parts)


def block_end(text: str, start: int) -> int:
    """Just past the brace that closes the block opened before `start`."""
    end, depth = start, 1
    while depth:
        depth += (text[end] == "{") - (text[end] == "}")
        end += 1
    return end


def defined_functions(file: Path) -> tuple[str, ...]:
    """The functions whose bodies stand in the text of `file`, in C or as ghost code."""
    found = DEFINITION.findall(file.read_text())
    return tuple(name for name in dict.fromkeys(found) if name not in KEYWORDS)


def pass_entries() -> list[Unit]:
    """Each line of each pass's `files`, which names a file or a folder."""
    table = configparser.ConfigParser(interpolation=None)
    table.read(PASSES)
    entries = []
    for name in table.sections():
        settings = dict(table[name])
        for path, *functions in map(words, settings.pop("files").strip().splitlines()):
            entries.append(Unit(Path(path), Pass(name, **settings), tuple(functions)))
    return entries


def code_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.[ch]") if defined_functions(path))


@functools.cache
def shared_headers() -> frozenset[Path]:
    """Headers that define functions for several files, or in a pass's folder. Each is proved once,
    on its own."""
    uses = Counter(path for file in library_sources() for path in included_files(file)[1:])
    shared = [path for path, count in uses.items() if count > 1]
    shared += [path for entry in pass_entries() for path in code_in(entry.file)]
    return frozenset(path for path in shared if path.suffix == ".h" and defined_functions(path))


def own_files(unit: Unit) -> list[Path]:
    """The files whose functions `unit` has to prove."""
    read = included_files(unit.file, unit.proof_pass.defines)
    return [path for path in read if path == unit.file or unit.functions
            or path not in shared_headers()]


def borrowed_functions(unit: Unit) -> list[str]:
    """The functions of shared headers, which `unit` may skip. Skipping would also drop lemmas."""
    if unit.functions or acsl.lemmas(unit.file):
        return []
    borrowed = set(included_files(unit.file, unit.proof_pass.defines)) - set(own_files(unit))
    return sorted(name for path in borrowed for name in defined_functions(path))


def annotated_files() -> list[Path]:
    folders = ("spec", "proofs", "src/include", "src/kernels", "src/linalg")
    return sorted(path for folder in folders for path in Path(folder).rglob("*")
                  if path.suffix in (".c", ".h", ".acsl"))


def units() -> list[Unit]:
    """The library, the theorems and every file that holds a lemma, then the further passes."""
    files = {*library_sources(), *shared_headers(), *Path("proofs/theorems").glob("*.c"),
             *(path for path in annotated_files() if acsl.lemmas(path))}
    further = [Unit(file, entry.proof_pass, entry.functions) for entry in pass_entries()
               for file in (code_in(entry.file) if entry.file.is_dir() else [entry.file])]
    # The files of a pass's folder, and those outside the library, exist for that pass alone.
    files -= {file for entry in pass_entries() for file in code_in(entry.file)}
    files -= {unit.file for unit in further} - {*library_sources(), *shared_headers()}
    return [Unit(file) for file in sorted(files)] + further


def run_gcc(*arguments: str) -> str:
    command = ["gcc", "-std=c11", *INCLUDES, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr.strip())
    return done.stdout


def included_files(file: Path, defines: str = "") -> tuple[Path, ...]:
    """The project's files that Frama-C reads for `file`, itself first."""
    return files_read(file, "-D__FRAMAC__", *defines.split())


@functools.cache
def files_read(file: Path, *flags: str) -> tuple[Path, ...]:
    rule = run_gcc("-MM", *flags, "-x", "c", str(file))
    names = rule.replace("\\\n", " ").split(":", 1)[1].split()
    return tuple(dict.fromkeys(Path(os.path.normpath(name)) for name in names))


@functools.cache
def compiled_functions(file: Path) -> frozenset[tuple[Path, str]]:
    """The functions that the compiler, not Frama-C, finds in `file`, each with its home."""
    with tempfile.NamedTemporaryFile("r") as listing:
        run_gcc("-fsyntax-only", "-aux-info", listing.name, "-x", "c", str(file))
        found = re.findall(r"^/\* ([^/].*?):\d+:[NO]F \*/[^(]*?(\w+) \(", listing.read(), re.M)
    return frozenset((Path(os.path.normpath(home)), name) for home, name in found)
