"""Noise that per-example gradients shape."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _kernels as c
from ._native import (LAYOUTS, Array, Error, check, check_order, choice, count, positive, struct,
                      tolerance_of)
from ._operand import FLOAT, Operand, align, places
from ._refusal import refusal
from ._samples import in_place, row_stride

SHAPES = {"iso": c.NOISE_ISOTROPIC, "diagonal": c.NOISE_DIAGONAL, "ec": c.NOISE_EC,
          "srec": c.NOISE_SREC, "fixed-prior": c.NOISE_FIXED_PRIOR}
FLOORS = {"validated": c.FLOOR_VALIDATED, "population": c.FLOOR_POPULATION, "none": c.FLOOR_NONE}
KRONECKER_RANK = 100


def gradients_of(g: Any, name: str = "g") -> Operand:
    rows = Operand(g, name, 2)
    if rows.batch or 0 in rows.values.shape:
        raise Error(f"{name} has shape {rows.values.shape}, and must hold one gradient a row")
    return rows


def fit_of(g: Operand, rank: int | None, floor: str) -> Any:
    return struct("fit", rank=0 if rank is None else count(rank, "rank", 1),
                  floor=choice(floor, "floor", FLOORS), precision=in_place(g)[1])


def step_of(eta: float, batch: int, samples: int, sigma: float = 0) -> Any:
    return struct("step", eta=positive(eta, "eta"), samples=count(samples, "samples", 1),
                  batch=count(batch, "batch", 1, samples),
                  sigma=positive(sigma, "sigma", or_zero=True))


def fitted(g: Operand, fit: Any, tolerance: float | None) -> tuple[Any, Array]:
    """A sampler, and the workspace that it lives in."""
    n, d = g.values.shape
    check_order(0 if fit["extent"] == c.FIT_AXES else min(n, d), g.name)
    sampler, work = struct("sampler"), np.empty(c.sampler_workspace(n, d, fit, 0))
    single = g.values.dtype == FLOAT
    kernel, layout = (c.sampler_fit_f32, (row_stride(g.values),)) if single else (c.sampler_fit, ())
    if status := kernel(sampler, n, d, g.values, *layout, fit, tolerance_of(tolerance), work):
        raise refusal(status, (), g)
    return sampler, work


def give_shape(sampler: Any, shape: int, trace: float, step: Any) -> None:
    """Only the fixed prior's noise needs the step."""
    check(c.sampler_shape_for_prior(sampler, step, trace) if shape == c.NOISE_FIXED_PRIOR
          else c.sampler_shape(sampler, shape, trace), "g")


class Noise:
    """A zero-mean Gaussian whose covariance C needs no d×d matrix. Make one with `Noise.fit`."""

    d: int
    rank: int
    _columns: Operand

    @staticmethod
    def fit(g: Any, shape: str = "srec", trace: float = 1.0, rank: int | None = None, *,
            floor: str = "validated", layers: Sequence[Sequence[int]] | None = None,
            eta: float | None = None, batch: int | None = None, samples: int | None = None,
            sigma: float | None = None, tolerance: float | None = None) -> "Noise":
        """Noise with tr C = `trace`, from gradients `g` (n, d) of covariance Σ.

        `shape` is "iso", "diagonal", "ec" (C ∝ Σ), "srec" (C ∝ Σ^½), "kronecker" or "fixed-prior".
        C keeps at most `rank` directions of Σ, over a floor. By default, rows that are left out
        choose both; `floor` may also be "population" or "none".

        "kronecker" is SREC over a diagonal floor, in the Kronecker basis of each tensor whose shape
        `layers` lists. "fixed-prior" needs `eta`, `batch` and `sigma`; `samples` is n by default.
        """
        rows, kind = gradients_of(g), choice(shape, "shape", {**SHAPES, "kronecker": -1})
        trace = positive(trace, "trace", or_zero=True)
        if layers is not None and shape != "kronecker":
            raise Error(f"layers are for kronecker noise, and the shape is {shape!r}")
        if any((given is None) == (shape == "fixed-prior") for given in (eta, batch, sigma)):
            raise Error("eta, batch and sigma go together, with the shape 'fixed-prior'")
        noise: Noise
        if shape == "kronecker":
            if floor != "validated" or tolerance is not None:
                raise Error("kronecker noise has a floor of its own, and takes no tolerance")
            rank = min(KRONECKER_RANK, rows.values.shape[1] // 2) if rank is None else rank
            noise = LayeredNoise(rows, trace, rank, layers or ())
        else:
            fit = fit_of(rows, rank, "none" if shape == "iso" else floor)
            fit["extent"] = c.FIT_AXES if shape in ("iso", "diagonal") else c.FIT_DIRECTIONS
            sampler, work = fitted(rows, fit, tolerance)
            step = None
            if eta is not None and batch is not None and sigma is not None:
                step = step_of(eta, batch, len(rows.values) if samples is None else samples, sigma)
            give_shape(sampler, kind, trace, step)
            noise = (DiagonalNoise if sampler["diagonal"] else SpectralNoise)(sampler, work)
        noise._columns = rows.coordinates("the noise")
        return noise

    def sample(self, size: int | Sequence[int] | None = None, rng: Any = None) -> Any:
        """Draws of shape (*size, d). `rng` is a NumPy generator or a seed."""
        generator = np.random.default_rng(rng)
        batch = () if size is None else np.broadcast_shapes(size)
        m = math.prod(batch)
        z, draws = generator.standard_normal((m, self.rank)), generator.standard_normal((m, self.d))
        check(self._draw(z, draws), "the noise")
        return self._columns.table(draws.reshape(*batch, self.d))

    def cost(self, g: Any) -> Any:
        """gᵀC⁻¹g for each gradient in `g` (..., d), taken as it is and not centred."""
        rows = Operand(g, "g", 2 if np.ndim(g) > 1 else 1)
        align(self._columns.coordinates(), rows)
        costs, flat = np.empty(rows.values.shape[:-1]), rows.dense().values.reshape(-1, self.d)
        if status := self._cost(flat, costs.reshape(-1)):
            raise refusal(status, (), Operand(flat, "g", 2))
        return rows.for_rows(costs)

    def _draw(self, z: Array, draws: Array) -> int:
        """Turns the standard normals z (m, rank) and draws (m, d) into draws, in place."""
        raise NotImplementedError

    def _cost(self, rows: Array, costs: Array) -> int:
        raise NotImplementedError


def _copy_out(sampler: Any, work: Array, member: str, size: int) -> Array:
    start = (int(sampler[member]) - work.ctypes.data) // work.itemsize if size else 0
    return work[start:start + size].copy()


class SpectralNoise(Noise):
    """C = Uᵀ diag(levels - floor) U + floor·I, where the rows of U are `directions`."""

    def __init__(self, sampler: Any, work: Array) -> None:
        d, k = self.d, self.rank = int(sampler["d"]), int(sampler["k"])
        self.directions = _copy_out(sampler, work, "directions", k * d).reshape(k, d)
        self.levels = _copy_out(sampler, work, "levels", k)
        self.floor = float(sampler["floor_level"])

    def _parts(self) -> tuple[Array, Array, float]:
        """The attributes are the caller's to change, and the kernels trust their sizes."""
        directions = np.ascontiguousarray(self.directions, float).reshape(self.rank, self.d)
        return directions, np.ascontiguousarray(self.levels, float).reshape(self.rank), self.floor

    def cov(self) -> Any:
        """C itself."""
        check_order(self.d, "the noise")
        result = np.empty((self.d, self.d))
        check(c.noise_dense(self.d, self.rank, *self._parts(), result,
                            c.noise_dense_workspace(self.d, self.rank)), "the noise")
        return self._columns.matrix(result)

    def _draw(self, z: Array, draws: Array) -> int:
        return int(c.noise_draw(len(z), self.d, self.rank, *self._parts(), z, draws, draws,
                                c.noise_draw_workspace(len(z), self.rank)))

    def _cost(self, rows: Array, costs: Array) -> int:
        if not (self.levels.all() and (self.floor or self.rank == self.d)):
            raise Error("the noise is singular, so most costs are infinite: fit it with a floor")
        return int(c.sample_costs(len(rows), self.d, rows, None, self.rank, *self._parts(), costs,
                                  c.sample_costs_workspace(len(rows), self.d, self.rank)))


class DiagonalNoise(Noise):
    """C = diag(levels)."""

    def __init__(self, sampler: Any, work: Array) -> None:
        self.d, self.rank = int(sampler["d"]), 0
        self.levels = _copy_out(sampler, work, "levels", self.d)

    def _levels(self) -> Array:
        return np.ascontiguousarray(self.levels, float).reshape(self.d)

    def cov(self) -> Any:
        """C itself."""
        check_order(self.d, "the noise")
        return self._columns.matrix(np.diag(self.levels))

    def _draw(self, z: Array, draws: Array) -> int:
        return int(c.noise_draw_diagonal(len(draws), self.d, self._levels(), draws, draws))

    def _cost(self, rows: Array, costs: Array) -> int:
        """The cost is twice the KL of N(g, C) from N(0, C)."""
        levels = self._levels()
        for i in places(costs.shape):
            if status := c.kl_diagonal(self.d, rows[i], levels, None, levels, costs[*i, ...]):
                return int(status)
        costs *= 2
        return 0


class LayeredNoise(Noise):
    """Leading directions over a diagonal floor, in each layer's Kronecker basis."""

    def __init__(self, g: Operand, trace: float, rank: int, shapes: Sequence[Sequence[int]]):
        n, self.d = g.dense().values.shape
        self.rank = min(count(rank, "rank"), self.d)
        cells = sum(map(math.prod, shapes))
        if shapes and cells != self.d:
            raise Error(f"the layers hold {cells} parameters, and a gradient has {self.d}")
        sides = [(1, math.prod(s)) if len(s) < 2 else (s[0], math.prod(s[1:])) for s in shapes]
        self._layers = np.array(sides, LAYOUTS["layer"])
        layout = self._layout()
        self._factors = np.empty(c.layered_size(layout))
        if status := c.layered_fit(layout, n, g.values, positive(trace, "trace"), self._factors,
                                   c.layered_fit_workspace(layout, n)):
            raise refusal(status, (), g)

    def _layout(self) -> Any:
        return struct("layout", d=self.d, rank=self.rank, layer_count=len(self._layers),
                      layers=self._layers.ctypes.data)

    def _fitted_layout(self) -> Any:
        layout = self._layout()
        if self._factors.size != c.layered_size(layout):
            raise Error("the noise's d or rank is not that of its fit", "DAMAGED")
        return layout

    def _draw(self, z: Array, draws: Array) -> int:
        layout = self._fitted_layout()
        return int(c.layered_draw(layout, self._factors, len(z), z, draws, draws,
                                  c.layered_workspace(layout, len(z))))

    def _cost(self, rows: Array, costs: Array) -> int:
        layout = self._fitted_layout()
        return int(c.layered_costs(layout, self._factors, len(rows), rows, costs,
                                   c.layered_workspace(layout, len(rows))))
