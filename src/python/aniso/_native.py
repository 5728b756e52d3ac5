"""The library's structs, statuses and settings."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _kernels as c

Array = NDArray[np.float64]
Index = tuple[int, ...]


def _layout(kind: str) -> np.dtype[np.void]:
    _, sizes, names, letters, widths, offsets = zip(*(row for row in c.MEMBERS if row[0] == kind))
    formats = [f"{letter}{width}" for letter, width in zip(letters, widths)]
    layout: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": sizes[0]}
    return np.dtype(layout)


LAYOUTS = {kind.removeprefix("aniso_"): _layout(kind) for kind in {row[0] for row in c.MEMBERS}}
CAUSES = {value: name for kind, name, value in c.ENUMERATORS if kind == "aniso_status"}


def struct(kind: str, **members: Any) -> Any:
    """The struct `aniso_<kind>`, with zeros for the members that are not given."""
    made = np.zeros((), LAYOUTS[kind])
    for name, value in members.items():
        made[name] = value
    return made


class Error(ValueError):
    """Input that aniso refuses. `cause` names the C library's status, as in "INDEFINITE"."""

    __module__ = "aniso"

    def __init__(self, message: str, cause: str = "BAD_ARGUMENT") -> None:
        super().__init__(message)
        self.cause = cause


def check(status: int, subject: str) -> None:
    if status:
        raise Error(f"{subject}: {c.strerror(status)}", CAUSES[status])


def count(value: int, name: str, least: int = 0, most: int = 2**48) -> int:
    whole = operator.index(value)
    if not least <= whole <= most:
        raise Error(f"{name} is {whole}, and must be from {least} to {most}")
    return whole


def positive(value: float, name: str, or_zero: bool = False) -> float:
    if not (0 < value < np.inf or or_zero and value == 0):
        least = "not negative" if or_zero else "positive"
        raise Error(f"{name} is {value}, and must be finite and {least}")
    return float(value)


def choice(value: str, name: str, options: dict[str, int]) -> int:
    if value not in options:
        raise Error(f"{name} is {value!r}, and must be one of {', '.join(map(repr, options))}")
    return options[value]


def tolerance_of(tolerance: float | None) -> float:
    if tolerance is None:
        return -1.0
    if not 0 <= tolerance < 1:
        raise Error(f"tolerance is {tolerance}, and must be at least 0 and below 1")
    return float(tolerance)


def check_order(d: int, subject: str) -> None:
    """Comes before a d×d result is allocated."""
    check(c.TOO_LARGE if d > c.MAX_ORDER else c.OK, subject)


def backend() -> str:
    """Says "openblas" or "portable": the code that does the cubic work."""
    return str(c.backend())


def set_threads(threads: int) -> int:
    """Sets the most threads that a call uses, and returns the number before.

    Call it while no other thread is inside aniso. The portable back end always uses one.
    """
    return int(c.set_threads(count(threads, "threads", 1, 2**16)))
