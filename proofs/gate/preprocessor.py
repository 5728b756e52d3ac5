"""Checks that Frama-C and the compiler read the same code.

Two steps cover every compiler, processor and set of flags. A condition on any of those may hold
only the trusted differences listed here. What is left depends on the proofs' own switches alone, so
the preprocessor runs with and without them, and must give the same C."""
import re
from collections.abc import Iterator
from pathlib import Path

from project import COMMENT, INCLUDES, Unit, run_gcc

# What only the compiler reads. Of these, ivdep alone can change a result.
HINT = re.compile(r'''
    __attribute__\(\((?: always_inline | visibility\("default"\) | target_clones\([^()]*\) )\)\)
  | __builtin_prefetch\(\(const[ ]void[ ]\*\)\( [\w.]+ (?: [ ][+*][ ][\w.]+ )* \),[ ]0,[ ]2\)
  | (?: _Pragma\(" | \#[ ]*pragma[ ]+ )
    GCC[ ](?: ivdep | unroll[ ]\d+ | optimize\("no-loop-unroll-and-jam"\) ) (?: "\) )?''', re.X)
# The macros that may depend on the platform, and what they may hold besides hints.
PLATFORM_MACROS = {
    "ANISO_LINKAGE": '(extern "C")?', "ANISO_API": "ANISO_LINKAGE", "ANISO_INLINE": "static inline",
    "ANISO_VECTORIZED": "", "ANISO_INDEPENDENT": "", "ANISO_ROLLED": "", "ANISO_UNROLLED": "",
    "ANISO_FUSING": "", "ANISO_FUSED": "static inline",
    "ANISO_PREFETCH": r"\(address\)", "ANISO_NARROW_ORDER": "104|8",
    "ANISO_MAX_ORDER": "32768|4096", "ANISO_MAX_CELLS": "281474976710656|16777216",
    "LIMITS": '"[^"]*"'}
SWITCH = re.compile(r"ifn?def (__FRAMAC__|CONCLUSIONS_ONLY|ANISO_IEEE|ANISO_ROUNDING)")
GUARD = re.compile(r"\s*#ifndef (ANISO_\w+)\s+#define \1\n")
DIRECTIVES = ("include", "define", "undef", "error")
# Frama-C has a C library of its own, whose constants need not be the compiler's. So other headers
# may serve only the trusted bodies, which it never reads.
SYSTEM_HEADERS = ("<stdbool.h>", "<stddef.h>", "<stdint.h>")
TRUSTED_BODIES = Path("src/linalg/scalar_bodies.h")
LITERAL = r'''"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
# Reserved names are how compilers differ. Digraphs and trigraphs could hide a directive.
RESERVED = re.compile(r"\b(?!_Static_assert\b|__VA_ARGS__\b)_[_A-Z]\w*|%:|\?\?[=/]")
TOKEN = re.compile(rf"{LITERAL}|\w+|[-+*/%&|^<>=!]+|\S")
AS_COMPILED = ("-O3", "-D_XOPEN_SOURCE=700")


def code_of(path: Path) -> str:
    """The file without its comments, and so without its annotations. Lines keep their numbers."""
    lines: list[str] = []
    joined = 0
    for line in path.read_text().split("\n"):
        if joined:
            lines[-joined] = lines[-joined].removesuffix("\\") + line
        lines.append("" if joined else line)
        joined = joined + 1 if line.endswith("\\") else 0
    return re.sub(rf"({LITERAL})|{COMMENT.pattern}",
                  lambda found: found[1] or " " + "\n" * found[0].count("\n"), "\n".join(lines),
                  flags=re.S)


def is_trusted_difference(line: str) -> bool:
    """Whether a line without its hints may stand under a condition on the platform."""
    macro = re.fullmatch(r"# ?define (\w+) ?(.*)", line)
    return not line or line.startswith("#error") or bool(
        macro and macro[1] in PLATFORM_MACROS and re.fullmatch(PLATFORM_MACROS[macro[1]], macro[2]))


def may_include(path: Path, header: str) -> bool:
    folders = [path.parent, *(Path(flag.removeprefix("-I")) for flag in INCLUDES)]
    return header in SYSTEM_HEADERS or path == TRUSTED_BODIES or (
        header.startswith('"') and any((folder / header[1:-1]).is_file() for folder in folders))


def platform_faults(path: Path) -> Iterator[str]:
    code = code_of(path)
    guard = GUARD.match(code)
    on_platform: list[bool] = []
    for number, text in enumerate(code.split("\n"), 1):
        line = " ".join(HINT.sub("", text).split())
        directive = line[1:].strip() if line.startswith("#") else ""
        if directive.startswith("if"):
            on_platform.append(not (SWITCH.fullmatch(directive) or guard and
                                    directive == f"ifndef {guard[1]}"))
        elif directive.startswith("elif"):
            on_platform[-1:] = [True]
        elif directive == "endif":
            del on_platform[-1:]
        elif directive == "else":
            pass
        elif any(on_platform) and not is_trusted_difference(line):
            yield f"{path}:{number}: `{line}` depends on the platform, and one platform is proved"
        elif directive and not directive.startswith(DIRECTIVES) or (
                directive.startswith("include") and not may_include(path, directive[7:].strip())):
            yield f"{path}:{number}: Frama-C does not read `{line}` as the compiler does"
        elif reserved := RESERVED.search(re.sub(LITERAL, "", line)):
            yield f"{path}:{number}: Frama-C does not read `{reserved[0]}` as the compiler does"


def project_tokens(file: Path, flags: tuple[str, ...]) -> list[str]:
    """The preprocessed C, without hints and without the declarations of system headers."""
    lines, ours = [], True
    for line in run_gcc("-E", *flags, "-x", "c", str(file)).splitlines():
        if marker := re.match(r'# \d+ "(.)', line):
            ours = marker[1] not in "/<"
        elif ours:
            lines.append(HINT.sub("", line))
    return TOKEN.findall("\n".join(lines))


def definitions(tokens: list[str]) -> set[tuple[str, str]]:
    """Each function with its name, and each type or variable with none. Prototypes are left out."""
    found, start, depth, function = set(), 0, 0, ""
    for end, token in enumerate(tokens, 1):
        if token == "{" and depth == 0 and tokens[end - 2] == ")":
            function = tokens[tokens.index("(", start) - 1]
        depth += (token == "{") - (token == "}")
        if depth == 0 and token == ("}" if function else ";"):
            item = tokens[start:end]
            if item[-2:] != [")", ";"] or "=" in item or "typedef" in item:
                found.add((function, " ".join(item)))
            start, function = end, ""
    return found


def is_unused_type(text: str, used: set[str]) -> bool:
    """Whether this is a typedef whose name and constants no shared code mentions."""
    typedef = re.fullmatch(r"typedef (?:struct|union|enum) \{(.*)\} (\w+) ;", text)
    if not typedef:
        return False
    constants = re.findall(r"[A-Za-z_]\w*", typedef[1]) if "enum" in text.split() else []
    return used.isdisjoint([typedef[2], *constants])


def switch_faults(unit: Unit) -> Iterator[str]:
    switches = ("-D__FRAMAC__", *unit.proof_pass.defines.split())
    proved = definitions(project_tokens(unit.file, switches))
    compiled = definitions(project_tokens(unit.file, AS_COMPILED))
    # A function with no body in the proof is trusted, or else the audit of coverage refuses it.
    seen = {"", *(function for function, _ in proved)}
    used = {word for _, text in proved & compiled for word in text.split()}
    differing = {(function, text) for function, text in proved ^ compiled
                 if function in seen and not is_unused_type(text, used)}
    for what in sorted({function or f"`{text}`" for function, text in differing}):
        yield f"{unit.label}: {what} differs between Frama-C and the compiler"
