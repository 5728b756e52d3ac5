"""A noise covariance as tensors. Products with d-long rows are torch's, on the parameters' device;
the small eigenproblems and the levels are the kernels'."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .. import _kernels as c
from .._covariance import spectrum
from .._matrix import power
from .._native import check

Turn = tuple[Tensor | None, Tensor | None]
CHUNK_CELLS, GRAM_BLOCKS = 2**23, 4
# As in aniso/layered.h: the share of the mean variance that every coordinate is given.
DAMPING = 0.03
# The share of the trace that a floor assumes at least, even if the means show none.
LEAST_REST = 1e-4


def gram(rows: Tensor) -> Tensor:
    """rows·rowsᵀ as doubles on the processor, from little more than one triangle."""
    n = len(rows)
    lower, step = rows.new_zeros(n, n), max(-(-n // GRAM_BLOCKS), 32)
    for start in range(0, n, step):
        end = start + step
        lower[start:end, :end] = rows[start:end] @ rows[:end].T
    return (lower.tril() + lower.tril(-1).T).cpu().double()


def eigenpairs(a: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """The rows of B and -B have the covariance B²/n. The shift keeps every direction."""
    n, shift = len(a), float(a.trace()) / len(a) or 1.0
    shifted = a / shift + torch.eye(n, dtype=a.dtype)
    values, directions, _ = spectrum(torch.cat([shifted, -shifted]), k, ddof=0, tolerance=1e-11)
    return ((n * values).sqrt() - 1).clamp(min=0) * shift, directions


def _matrices(rows: Tensor, shapes: Sequence[Sequence[int]]) -> list[Tensor]:
    parts = rows.split([math.prod(shape) for shape in shapes], 1)
    return [part.unflatten(1, (shape[0] if len(shape) > 1 else 1, -1))
            for part, shape in zip(parts, shapes)]


def _chunks(rows: Tensor) -> Any:
    return rows.split(max(CHUNK_CELLS // rows[0].numel(), 1))


def turn(rows: Tensor, shapes: Sequence[Sequence[int]], turns: list[Turn], back: bool) -> Tensor:
    """In place, each layer's G becomes A G Bᵀ, or Aᵀ G B on the way back."""
    for layer, (a, b) in zip(_matrices(rows, shapes), turns):
        for part in _chunks(layer):
            turned = part if a is None else (a.T if back else a) @ part
            part.copy_(turned if b is None else turned @ (b if back else b.T))
    return rows


def _basis(layer: Tensor) -> Tensor | None:
    """Of the columns' covariance. A vector is not turned, nor is a side that is too long."""
    side = layer.shape[2]
    if min(layer.shape[1:]) < 2 or side > c.MAX_FACTOR:
        return None
    scatter = sum(gram(part.reshape(-1, side).T) for part in _chunks(layer))
    return eigenpairs(scatter, side)[1].to(layer)


@dataclass
class Factors:
    """C = Rᵀ (diag(spread²) + FᵀF) R, where F is `rows` and R makes the `turns`."""

    shapes: list[tuple[int, ...]]
    spread: Tensor
    rows: Tensor
    turns: list[Turn]

    def draw(self, m: int, generator: Any) -> Tensor:
        k, d = self.rows.shape
        z, draws = (self.rows.new_empty(m, size).normal_(generator=generator) for size in (k, d))
        return turn(draws.mul_(self.spread).addmm_(z, self.rows), self.shapes, self.turns, True)

    @functools.cached_property
    def _inverse_capacitance(self) -> Tensor:
        capacitance = torch.eye(len(self.rows), dtype=torch.float64) + gram(self.rows / self.spread)
        return power(capacitance, -1, tolerance=0).to(self.rows)

    def costs(self, gradients: Tensor) -> Tensor:
        """gᵀC⁻¹g, as the squared length of the shortest normals that draw g. So nothing cancels,
        and rounding in the choice of the normals can only raise it. `gradients` is overwritten."""
        y = turn(gradients, self.shapes, self.turns, False)
        along = (y / self.spread / self.spread) @ self.rows.T @ self._inverse_capacitance
        across = y.addmm_(along, self.rows, alpha=-1).div_(self.spread)
        return (along.square().sum(1) + across.square_().sum(1)).cpu().double()


def isotropic(shapes: list[tuple[int, ...]], trace: float, like: Tensor) -> Factors:
    d = sum(map(math.prod, shapes))
    return Factors(shapes, like.new_tensor(math.sqrt(trace / d)), like.new_empty(0, d), [])


def _leading(centred: Tensor, rank: int) -> tuple[Tensor, Tensor, float]:
    """Eigenvalues of the rows' scatter, the mixtures of rows that are its directions, and the sum
    of the other eigenvalues."""
    products = gram(centred)
    values, vectors = eigenpairs(products, min(rank, (len(centred) - 1) // 2, centred.shape[1] - 1))
    total = float(products.trace())
    resolved = values > 8 * torch.finfo(centred.dtype).eps * total
    values, vectors = values[resolved], vectors[resolved]
    return values, vectors / values[:, None].sqrt(), max(total - float(values.sum()), 0)


def spectral(shapes: list[tuple[int, ...]], centred: Tensor, shape: int, rank: int, trace: float,
             floor: bool) -> Factors:
    values, mixtures, rest = _leading(centred, rank)
    rest = max(rest, LEAST_REST * float(values.sum())) if floor else 0.0
    k, levels, level = len(values), np.empty(len(values)), np.empty(())
    check(c.noise_levels(shape, centred.shape[1], k, values.numpy(), rest, trace, levels, level,
                         c.noise_levels_workspace(k)), "the spare gradients")
    weights = mixtures * torch.from_numpy(np.sqrt(levels - level))[:, None]
    return Factors(shapes, centred.new_tensor(math.sqrt(level)), weights.to(centred) @ centred, [])


def kronecker(shapes: list[tuple[int, ...]], centred: Tensor, rank: int, trace: float) -> Factors:
    """The noise of aniso/layered.h. `centred` is overwritten."""
    turns = [(_basis(layer.mT), _basis(layer)) for layer in _matrices(centred, shapes)]
    values, mixtures, _ = _leading(turn(centred, shapes, turns, False), rank)
    rows = (mixtures * values[:, None].sqrt()).to(centred) @ centred
    left = (sum(row.square() for row in centred) - sum(row.square() for row in rows)).clamp(min=0)
    least = LEAST_REST * float(values.sum()) / len(left)
    floor = (left + DAMPING * max(float(left.mean()), least)).sqrt()
    unit = trace / (float(floor.sum()) + float(values.sqrt().sum()))
    rows *= (unit / values.sqrt()).sqrt().to(rows)[:, None]
    return Factors(shapes, (unit * floor).sqrt(), rows, turns)
