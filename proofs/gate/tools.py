"""The gate's tools: their versions, the provers' configuration, and our plug-in for Frama-C."""
import os
import re
import shutil
import subprocess
from pathlib import Path

PROVERS = Path(__file__).resolve().parent.parent / "provers"
PLUGIN = Path(__file__).resolve().parent / "plugin"
# In the order of their dependencies.
PLUGIN_MODULES = ("tuning.ml", "options.ml", "arithmetic.ml", "schedule.ml")
# Debian 12's. The plug-in and the drivers are written for these, and a limit on a prover's steps
# means something else in another version.
VERSIONS = {"frama-c": "25.0", "why3": "1.5.1", "z3": "4.8.12", "cvc5": "1.0.3"}
# A large heap in huge pages. Z3 otherwise spends a quarter of a typical goal on page faults.
MALLOC = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864:glibc.malloc.mmap_threshold=33554432"


def output_of(*command: str, folder: Path | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    except FileNotFoundError:
        raise SystemExit(f"{command[0]} is not installed; on Debian 12, `make setup prove` "
                         "installs it") from None
    if done.returncode:
        raise SystemExit(f"`{' '.join(command)}` failed:\n{done.stderr.strip()}")
    return done.stdout.strip()


def checked_versions() -> list[str]:
    for tool, wanted in VERSIONS.items():
        found = re.search(r"\d+(\.\d+)+", output_of(tool, "--version"))
        if not found or found[0] != wanted:
            raise SystemExit(f"the proofs need {tool} {wanted}, as Debian 12 has it, but "
                             f"{shutil.which(tool)} is {found[0] if found else 'another version'}")
    return [f"{tool} {version}" for tool, version in VERSIONS.items()]


def texts(folder: Path) -> list[str]:
    return [path.read_text() for path in sorted(folder.iterdir())]


def configure_provers(scratch: Path) -> dict[str, str]:
    """The environment in which Frama-C finds the provers."""
    data = output_of("why3", "--print-datadir")
    for path in PROVERS.iterdir():
        text = path.read_text().replace("@WHY3@", data).replace("@DIR@", str(scratch))
        (scratch / path.name.removesuffix(".in")).write_text(text)
    return {**os.environ, "WHY3CONFIG": str(scratch / "why3.conf"), "PWD": os.getcwd(),
            "GLIBC_TUNABLES": MALLOC}


def build_plugin(scratch: Path) -> list[str]:
    """The options that make Frama-C load it, and no more than it needs."""
    for name in PLUGIN_MODULES:
        shutil.copy(PLUGIN / name, scratch)
    frama_c = output_of("frama-c", "-no-autoload-plugins", "-print-libpath")
    output_of("ocamlopt", "-shared", "-w", "-40", "-I", frama_c, "-I", f"{frama_c}/plugins",
              "-I", "+why3", "-o", "gate.cmxs", *PLUGIN_MODULES, folder=scratch)
    return ["-no-autoload-plugins", "-load-module",
            f"frama-c-wp,frama-c-rtegen,frama-c-report,{scratch}/gate.cmxs"]
