"""The KL of a step of SGLD, and the bounds that a run's KL gives."""

from typing import Any, NamedTuple

import numpy as np

from . import _kernels as c
from ._native import Error, check, choice, count, positive, struct, tolerance_of
from ._noise import SHAPES, fit_of, fitted, give_shape, gradients_of, step_of
from ._operand import Operand, align, places, vector
from ._refusal import refusal

DIRECTIONS = {"posterior": c.POSTERIOR_FROM_PRIOR, "prior": c.PRIOR_FROM_POSTERIOR}
KLS = {"greedy": c.KL_GREEDY, "posterior": c.KL_POSTERIOR_FROM_PRIOR,
       "prior": c.KL_PRIOR_FROM_POSTERIOR}


def _sizes(eta: float, batch: int, samples: int) -> tuple[float, int, int]:
    step = step_of(eta, batch, samples)
    return float(step["eta"]), int(step["batch"]), int(step["samples"])


def _for_each_cost(kernel: Any, costs: Any, *settings: Any) -> Any:
    given = Operand(costs, "cost", min(np.ndim(costs), 1))
    result = np.empty(given.values.shape)
    for i in places(result.shape):
        check(kernel(*settings, float(given.values[i]), result[*i, ...]), f"cost {given.values[i]}")
    return given.for_rows(result)


def step_kl(cost: Any, eta: float, batch: int, samples: int) -> Any:
    """The KL of one step given its batch, for each cost δᵀC⁻¹δ of a centred gradient δ."""
    return _for_each_cost(c.step_kl, cost, *_sizes(eta, batch, samples))


def poisson_step_kl(cost: Any, eta: float, batch: int, samples: int,
                    direction: str = "posterior") -> Any:
    """An upper bound on the KL of one step under Poisson batches, for each cost gᵀC⁻¹g.

    `direction` is "posterior" for KL(posterior‖prior), over training examples, or "prior" for the
    reverse, over held-out ones.
    """
    return _for_each_cost(c.poisson_step_kl, cost, choice(direction, "direction", DIRECTIONS),
                          *_sizes(eta, batch, samples))


def cross_validate(g: Any, trace: float, eta: float, batch: int, samples: int | None = None, *,
                   rank: int | None = None, sigma: float | None = None, kl: str = "greedy",
                   held_out: Any = None, tolerance: float | None = None) -> dict[str, float]:
    """The KL of one step under each shape of noise, judged on gradients that did not shape it.

    Those are each fifth of `g` in turn, or the rows of `held_out`.
    `sigma` adds a fixed prior, whose two KLs `kl` may choose: "posterior" or "prior".
    """
    rows, column = gradients_of(g), choice(kl, "kl", KLS)
    if sigma is None and kl != "greedy":
        raise Error(f"kl={kl!r} is that of a fixed prior, which needs sigma")
    (n, d), fit = rows.values.shape, fit_of(rows.dense(), rank, "validated")
    step = step_of(eta, batch, n if samples is None else samples, sigma or 0)
    kls, trace = np.empty((len(SHAPES), len(KLS))), positive(trace, "trace")
    shapes = {name: shape for name, shape in SHAPES.items() if sigma or name != "fixed-prior"}
    if held_out is not None:
        others = gradients_of(held_out, "held_out")
        align(rows.coordinates(), others)
        sampler, _work = fitted(rows, fit, tolerance)
        for shape in shapes.values():
            give_shape(sampler, shape, trace, step)
            if status := c.sampler_kls(sampler, step, len(others.values), others.dense().values,
                                       kls[shape]):
                raise refusal(status, (), others)
    elif status := c.cross_validate(n, d, rows.values, fit, tolerance_of(tolerance), step, trace,
                                    kls, c.cross_validate_workspace(n, d, fit)):
        raise refusal(status, (), rows)
    return {name: float(kls[shape, column]) for name, shape in shapes.items()}


def descent_bound(g: Any, trace: float, eta: float, batch: int, smoothness: float,
                  samples: int | None = None) -> float:
    """A bound on the expected change of a smooth training risk in one step; negative is descent."""
    rows, result = gradients_of(g), np.empty(())
    fit = fit_of(rows, None, "none")
    fit["extent"] = c.FIT_AXES
    sampler, _work = fitted(rows, fit, None)
    step = step_of(eta, batch, len(rows.values) if samples is None else samples)
    check(c.sampler_descent(sampler, step, positive(smoothness, "smoothness", or_zero=True),
                            positive(trace, "trace", or_zero=True), result), "g")
    return float(result)


def generalization_bound(step_kls: Any, loss_range: float = 1.0) -> Any:
    """loss_range·√(Σ KL / 2), for the KLs (..., steps) of a run's steps."""
    kls = vector(step_kls, "step_kls")
    result = np.empty(kls.batch)
    for i in places(kls.batch):
        if status := c.generalization_bound(kls.values.shape[-1], kls.item(i), loss_range,
                                            result[*i, ...]):
            raise refusal(status, i, kls)
    return kls.plain(result)


def invert_binary_kl(train_error: float, kl: float) -> float:
    """The largest true error p with kl(train_error ‖ p) ≤ `kl`, rounded up."""
    result = np.empty(())
    check(c.invert_binary_kl(train_error, kl, result), f"train_error {train_error} and kl {kl}")
    return float(result)


class Bounds(NamedTuple):
    """Bounds on the expected gap and the expected true loss, each with its standard error."""

    gap: float
    gap_error: float
    risk: float
    risk_error: float


class Account:
    """The KL of a run with Poisson batches, and the variance of that estimate."""

    def __init__(self, batch: int, samples: int, direction: str = "posterior") -> None:
        self.samples = count(samples, "samples", 1)
        self.batch = count(batch, "batch", 1, samples)
        self.direction = direction
        self.kl = self.variance = 0.0
        self._direction()

    def _direction(self) -> int:
        return choice(self.direction, "direction", DIRECTIONS)

    def _state(self) -> Any:
        return struct("account", kl=self.kl, variance=self.variance)

    def charge(self, costs: Any, eta: float, steps: int = 1) -> None:
        """Adds `steps` steps, from the costs gᵀC⁻¹g of a fresh sample of two or more examples."""
        given, state = vector(costs, "costs"), self._state()
        n = given.values.size
        totals = np.zeros(n)
        if status := c.account_charge(self._direction(), *_sizes(eta, self.batch, self.samples),
                                      count(steps, "steps"), n, given.values,
                                      totals) or c.account_add(state, n, totals):
            raise refusal(status, (), given)
        self.kl, self.variance = float(state["kl"]), float(state["variance"])

    def bounds(self, train_loss: float, loss_range: float = 1.0) -> Bounds:
        """For a loss that lies between 0 and `loss_range`, such as the error rate."""
        result = struct("bounds")
        check(c.account_bounds(self._state(), self._direction(), loss_range, train_loss, result),
              f"train_loss {train_loss} and loss_range {loss_range}")
        return Bounds(*(float(result[name]) for name in Bounds._fields))
