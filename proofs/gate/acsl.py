"""Reads the declarations that the gate audits out of ACSL annotations."""
import re
from collections.abc import Iterator
from pathlib import Path

ANNOTATION = re.compile(r"/\*@(.*?)\*/|//@([^\n]*)", re.S)
LABELS = r"(?:\{[^}]*\})?"
DEFINITION = re.compile(rf"\b(?:logic\s[\w\s*]*?|predicate\s+)\b(\w+)\s*{LABELS}\s*\(([^)]*)\)\s*=")
BINDER_OR_END = re.compile(r"\\(?:forall|exists|let|lambda)\b|;")


def annotations(path: Path) -> str:
    """The ACSL of a file, without its C and its comments."""
    found = (block or line for block, line in ANNOTATION.findall(path.read_text()))
    return re.sub(r"//[^\n]*", "", "\n".join(found))


def lemmas(path: Path) -> list[str]:
    return re.findall(rf"\blemma\s+(\w+)\s*{LABELS}\s*:", annotations(path))


def axioms(path: Path) -> list[str]:
    return re.findall(r"\baxiom\s+(\w+)", annotations(path))


def unproved_forms(path: Path) -> list[str]:
    """Keywords that assume a fact without putting it on Frama-C's list of assumed properties."""
    return re.findall(r"\b(admit|inductive|reads|terminates)\s", annotations(path))


def body_at(text: str, start: int) -> str:
    """The term from `start` to the semicolon that no binder claims."""
    binders = 0
    for token in BINDER_OR_END.finditer(text, start):
        if token.group() != ";":
            binders += 1
        elif binders == 0:
            return text[start:token.start()]
        else:
            binders -= 1
    return text[start:]


def calls(name: str, body: str) -> Iterator[list[str]]:
    """The arguments of each call of `name`, without spaces."""
    for call in re.finditer(rf"(?<![\w\\]){name}\s*{LABELS}\s*\(", body):
        arguments, depth = [""], 0
        for char in body[call.end():]:
            depth += (char in "([{") - (char in ")]}")
            if depth < 0:
                break
            if char == "," and depth == 0:
                arguments.append("")
            elif not char.isspace():
                arguments[-1] += char
        yield arguments


def plainly_decreases(name: str, parameters: list[str], body: str) -> bool:
    """Whether the body is `k <= bound ? base : step`, where only `step` recurses, and on k - 1."""
    shape = re.match(r"\s*(\w+)\s*<=\s*(\w+)\s*\?([^:?]*):", body)
    if not shape or any(calls(name, shape[3])):
        return False
    names = [re.split(r"[\s*]+", parameter.strip())[-1] for parameter in parameters]
    counter, bound = shape[1], shape[2]
    if counter not in names or not (bound.isdigit() or bound in names and bound != counter):
        return False
    wanted = {names.index(counter): f"{counter}-1"}
    if bound in names:
        wanted[names.index(bound)] = bound
    rebound = re.search(rf"\\(?:forall|exists|let|lambda)\b[^;=]*\b(?:{counter}|{bound})\b", body)
    return not rebound and all(
        len(arguments) == len(names) and arguments[position] == argument
        for arguments in calls(name, body) for position, argument in wanted.items())


def doubtful_recursions(path: Path) -> list[str]:
    """WP takes any recursive definition on faith, and f(k) = f(k) + 1 proves everything."""
    text = annotations(path)
    doubtful = []
    for definition in DEFINITION.finditer(text):
        name, body = definition[1], body_at(text, definition.end())
        if any(calls(name, body)) and not plainly_decreases(name, definition[2].split(","), body):
            doubtful.append(name)
    return doubtful
