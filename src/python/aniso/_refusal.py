"""Finds the argument and the cell that a kernel's refusal is about."""

from typing import Any

import numpy as np

from . import _kernels as c
from ._native import CAUSES, Error, Index, struct
from ._operand import Operand, is_named


def _label(labels: Any, place: int) -> str:
    return repr(labels.tolist()[place]) if is_named(labels) else str(place)


def _cell(a: Operand, *place: int) -> str:
    column = _label(a.labels, place[-1])
    if len(place) == 1:
        return f"cell {column}"
    return f"row {_label(a.labels if a.is_square else a.row_labels, place[0])}, column {column}"


def find_flaw(a: Operand, index: Index) -> tuple[int, Any]:
    d, finding = a.values.shape[-1], struct("finding")
    return c.inspect(d, a.item(index), a.precision(), finding, c.inspect_workspace(d)), finding


def describe(a: Operand, finding: Any) -> str:
    row, column, size = int(finding["row"]), int(finding["column"]), float(finding["violation"])
    cell = _cell(a, row, column)
    return {
        c.FLAW_NONE: "",
        c.FLAW_ASYMMETRY: f"{cell} differs from its mirror image by {size:.2g} in correlation",
        c.FLAW_VARIANCE: f"{cell} is a negative variance, or a covariance with a constant",
        c.FLAW_CORRELATION: f"{cell} is a correlation beyond 1 by {size:.2g}",
        c.FLAW_EIGENVALUE: f"the correlations have an eigenvalue of {-size:.2g}, mostly along "
                           f"columns {_label(a.labels, row)} and {_label(a.labels, column)}",
    }[int(finding["flaw"])]


def _fault(status: int, a: Operand, index: Index) -> str:
    if a.is_square and status in (c.ASYMMETRIC, c.INDEFINITE):
        found, finding = find_flaw(a, index)
        if found != status:
            return ""
        return f"{describe(a, finding)}; its precision allows {finding['allowed']:.2g}"
    values, cells = a.item(index), np.empty(0, np.intp)
    if status in (c.NAN, c.INFINITE):
        cells = np.argwhere(np.isnan(values) if status == c.NAN else np.isinf(values))
    elif a.name.startswith(("weights", "variances")) and status in (c.BAD_WEIGHTS, c.INDEFINITE):
        cells = np.argwhere(values < 0)
    return f"see {_cell(a, *cells[0])}" if len(cells) else ""


def refusal(status: int, index: Index, *operands: Operand | None) -> Error:
    given = [operand for operand in operands if operand]
    subject, detail = ", ".join(a.name for a in given), ""
    for a in given:
        if fault := _fault(status, a, index):
            subject, detail = a.name, f": {fault}"
            break
    item = f", item {list(index)}" if index else ""
    return Error(f"{subject}{item}: {c.strerror(status)}{detail}", CAUSES[status])


def batch_refusal(status: int, statuses: Any, *operands: Operand | None) -> Error:
    refused = np.argwhere(statuses)
    return refusal(status, tuple(refused[0].tolist()) if len(refused) else (), *operands)
