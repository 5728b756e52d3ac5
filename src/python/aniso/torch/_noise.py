"""Noise that follows a model's gradients on spare examples."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .. import _kernels as c
from .._native import Error, choice, count, positive
from ._examples import Examples
from ._factors import Factors, isotropic, kronecker, spectral
from ._gradients import Gradients

SHAPES = {"iso": c.NOISE_ISOTROPIC, "ec": c.NOISE_EC, "srec": c.NOISE_SREC, "kronecker": -1}
MOST_MEANS, FEWEST_MEANS, BYTES_OF_MEANS, SGD_BATCH = 250, 3, 2**31, 20


class GradientNoise:
    """Noise for `SGLD`, shaped every `refresh` steps by the covariance Σ of the gradients of
    `loss_fn(model(x), y)` on `spare_data`, which the model never trains on.

    `shape` is "iso", "ec" (C ∝ Σ), "srec" (C ∝ Σ^½) or "kronecker" (SREC over a diagonal floor in
    each layer's Kronecker basis). tr C is `trace`, or by default `scale`·lr²·tr Σ / 20, which is
    `scale` times the noise of SGD at batch 20.

    Σ comes from `means` means of `group` gradients, and C keeps `rank` directions, at most half as
    many, over a floor unless `floor` is False. By default there are 250 means, or as many as fit in
    2 GiB, and the rank is two fifths of that, or half the parameters if that is less.
    """

    def __init__(self, model: Any, loss_fn: Callable[[Any, Tensor], Tensor], spare_data: Any,
                 shape: str = "srec", *, trace: float | None = None, scale: float = 1.0,
                 rank: int | None = None, means: int | None = None, group: int = 20,
                 refresh: int = 25, floor: bool = True) -> None:
        choice(shape, "shape", SHAPES)
        if trace is not None and scale != 1:
            raise Error("give a trace or a scale, and not both")
        if not floor and shape not in ("ec", "srec"):
            raise Error(f"{shape} noise always has a floor")
        wrapped = isinstance(model, torch.nn.parallel.DistributedDataParallel)
        self.model, self.loss_fn = model.module if wrapped else model, loss_fn
        self.spare, self.shape, self.floor = Examples(spare_data, "spare_data"), shape, floor
        self.trace = None if trace is None else positive(trace, "trace")
        self.scale = positive(scale, "scale")
        self.rank = None if rank is None else count(rank, "rank", 1)
        self.means = None if means is None else count(means, "means", FEWEST_MEANS)
        self.group, self.refresh = count(group, "group", 1), count(refresh, "refresh", 1)

    def fit(self, gradients: Gradients, generator: Any) -> Factors:
        """Without a `trace`, this is the noise at a learning rate of 1."""
        shapes = [tuple(p.shape) for p in gradients.parameters.values()]
        if self.shape == "iso" and self.trace:
            like = torch.empty(0, dtype=gradients.dtype, device=gradients.device)
            return isotropic(shapes, self.trace, like)
        fitting = BYTES_OF_MEANS // (sum(gradients.sizes) * gradients.dtype.itemsize)
        n = self.means or max(min(fitting, MOST_MEANS), FEWEST_MEANS)
        rows = gradients.of_groups(self.spare.draw(n * self.group, generator), self.group)
        rows -= rows.mean(0)
        spread = self.group * float(torch.linalg.vector_norm(rows, dim=1).square().sum()) / (n - 1)
        if not 0 < spread < torch.inf:
            cause = "do not vary" if spread == 0 else "are not finite: has the run diverged?"
            raise Error(f"the spare gradients {cause}", "ZERO_TRACE" if spread == 0 else "NAN")
        trace = self.trace or self.scale * spread / SGD_BATCH
        rank = self.rank or max(min(2 * n // 5, rows.shape[1] // 2), 1)
        if self.shape == "iso":
            return isotropic(shapes, trace, rows)
        if self.shape == "kronecker":
            return kronecker(shapes, rows, rank, trace)
        return spectral(shapes, rows, SHAPES[self.shape], rank, trace, self.floor)
