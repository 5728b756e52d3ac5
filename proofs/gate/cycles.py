"""Finds circles. WP proves one file at a time, and takes the others on faith."""
import graphlib
import re
from collections.abc import Iterator
from pathlib import Path

from project import COMMENT, DEFINITION, INCLUDES, KEYWORDS, block_end, files_read


def cycle_in(graph: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def includes(path: Path) -> set[str]:
    """Every file that `path` names, under any condition."""
    folders = [path.parent, *(Path(flag.removeprefix("-I")) for flag in INCLUDES)]
    names = re.findall(r'^\s*#\s*include\s+"([^"]+)"', path.read_text(), re.M)
    return {str(folder / name) for name in names for folder in folders if (folder / name).is_file()}


def bodies(path: Path) -> Iterator[tuple[str, str]]:
    """Each function that `path` defines, with its text."""
    text = path.read_text()
    for head in DEFINITION.finditer(text):
        if head[1] not in KEYWORDS:
            yield head[1], text[head.end():block_end(text, head.end())]


def call_graph(files: list[Path]) -> dict[str, set[str]]:
    """A name stands for the caller's own file's function, or else for every other so named."""
    defined = {path: dict(bodies(path)) for path in files}
    graph: dict[str, set[str]] = {}
    for path, functions in defined.items():
        for caller, body in functions.items():
            graph[f"{path}:{caller}"] = {
                f"{home}:{name}" for name in set(re.findall(r"(\w+)\s*\(", body)) - {caller}
                for home in ([path] if name in functions else files) if name in defined[home]}
    return graph


def offered_functions(path: Path) -> set[str]:
    """Those that other files can call: all of a header's, and a source's that are not static."""
    code = COMMENT.sub("", path.read_text())
    heads = re.findall(r"^(\w[^;{}()]*?)(\w+)\([^;{}]*\)\s*\{", code, re.M)
    return {name for kind, name in heads
            if path.suffix == ".h" or not re.search(r"\b(static|ANISO_INLINE)\b", kind)}


def file_graph(files: list[Path]) -> dict[str, set[str]]:
    """Which file's C calls which. A header may call the source of the same name."""
    offered = {path: offered_functions(path) for path in files}
    graph = {}
    for path in files:
        own = dict(bodies(path))
        called = set(re.findall(r"(\w+)\s*\(", COMMENT.sub("", "".join(own.values())))) - set(own)
        graph[str(path)] = {
            str(home) for home in files if called & offered[home] and home != path.with_suffix(".c")
            and (home.suffix == ".c" or home in files_read(path))}
    return graph


def faults(files: list[Path]) -> list[str]:
    graphs = {"files include": {str(path): includes(path) for path in files},
              "functions call": call_graph(files), "files call": file_graph(files)}
    return [f"these {what} each other: {', '.join(cycle[1:])}"
            for what, graph in graphs.items() if (cycle := cycle_in(graph))]
