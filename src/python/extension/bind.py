"""Prints the Python bindings of the declarations in the given headers, so that none can drift.

A function keeps its name without `aniso_`, and its arguments, except that `work` and `work_size`
are one. A constant keeps its name without `ANISO_`. A struct becomes a description of its layout.
"""

import re
import sys
from pathlib import Path

FLOATING = {"double", "float"}


def split(declaration: str) -> tuple[str, str]:
    """The type and the name."""
    name = re.split(r"[ *]", declaration)[-1]
    return declaration.removesuffix(name).strip(), name


def reader(kind: str, name: str, structs: set[str], strided: bool) -> str:
    if name == "work":
        return "take_work(&c)"
    if name == "work_size":
        return "c.work_size"
    if kind.endswith("*"):
        cell = kind.removeprefix("const ").rstrip(" *")
        access = "WRITTEN" if not kind.startswith("const") else "STRIDED" if strided else "READ"
        return f"take_array(&c, sizeof({cell}), {access})"
    if kind in structs:
        return f"{{0}}; take_struct(&c, sizeof {name}, &{name})"
    return "take_real(&c)" if kind == "double" else f"({kind})take_count(&c)"


def binding(result: str, name: str, parameters: str, structs: set[str]) -> str:
    pairs = [split(part.strip()) for part in parameters.split(",") if part != "void"]
    names = [parameter for _, parameter in pairs]
    strided = "stride" in names
    reads = "".join(f"  {kind} {parameter} = {reader(kind, parameter, structs, strided)};\n"
                    for kind, parameter in pairs)
    invoke = f"aniso_{name}({', '.join(names)})"
    answer = {"aniso_status": f"run_without_lock({invoke})",
              "size_t": f"PyLong_FromSize_t({invoke})",
              "const char *": f"PyUnicode_FromString({invoke})"}[result]
    return f"BINDING({name}) {{\n  call c = BEGIN;\n{reads}  END({answer});\n}}\n"


def fields(body: str) -> list[tuple[str, str]]:
    """Each member's name, and NumPy's letter for its kind."""
    found = []
    for member in filter(None, map(str.strip, body.split(";"))):
        kind, declarators = member.removeprefix("const ").split(" ", 1)
        for declarator in map(str.strip, declarators.split(",")):
            letter = "f" if kind in FLOATING else "b" if kind == "bool" else "u"
            found.append((declarator.lstrip("*"), "u" if "*" in declarator else letter))
    return found


def main() -> None:
    text = "".join(Path(header).read_text(encoding="utf-8") for header in sys.argv[1:])
    text = re.sub(r"/\*.*?\*/", " ", text, flags=re.DOTALL)
    numbers = re.findall(r"#define ANISO_(MAX_\w+|\w+_ROUNDING|DEFAULT_\w+) ", text)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    structs = {name: body for body, name in re.findall(r"typedef struct {([^}]*)} (\w+);", text)}
    functions = re.findall(r"ANISO_API ([\w *]+?) ?aniso_(\w+)\(([^)]*)\)", text)
    enums = re.findall(r"enum {([^}]*)} ?(\w*);", text)

    for result, name, parameters in functions:
        print(binding(result, name, parameters, set(structs)))
    print("#define METHODS", *(f"METHOD({name})" for _, name, _ in functions))
    print("#define NUMBERS", *(f"NUMBER({name})" for name in sorted(set(numbers))))
    print("#define ENUMERATORS", *(f"ENUMERATOR({kind}, {name})" for body, kind in enums
                                   for name in re.findall(r"(?:^|,) ?ANISO_(\w+)", body)))
    print("#define MEMBERS", *(f"MEMBER({kind}, {name}, '{letter}')"
                               for kind, body in structs.items() for name, letter in fields(body)))


if __name__ == "__main__":
    main()
