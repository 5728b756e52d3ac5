"""Finds circular reasoning. WP proves one file at a time, and takes the others on faith."""
import graphlib
import re
from collections.abc import Iterator
from pathlib import Path

from project import DEFINITION, INCLUDES, KEYWORDS, block_end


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


def faults(files: list[Path]) -> list[str]:
    graphs = {"include": {str(path): includes(path) for path in files}, "call": call_graph(files)}
    return [f"these {verb} each other: {', '.join(cycle[1:])}"
            for verb, graph in graphs.items() if (cycle := cycle_in(graph))]
