"""The root and the KL, with gradients that never divide by a gap between eigenvalues."""

from typing import Any

import torch
from torch import Tensor

from .. import _divergence, _matrix

# A check of gradients nudges single cells, which a covariance's own rule would refuse.
NUDGE = 1e-3


def _symmetric(a: Tensor) -> Tensor:
    """More than a nudge of asymmetry is left for the kernel to refuse."""
    if a.ndim < 2 or a.shape[-1] != a.shape[-2] or torch.equal(a, a.mT):
        return a
    nudged = torch.linalg.matrix_norm(a - a.mT) <= NUDGE * torch.linalg.matrix_norm(a)
    return a / 2 + a.mT / 2 if nudged.all() else a


def _like(values: Any, model: Tensor) -> Tensor:
    dtype = model.dtype if model.is_floating_point() else torch.float64
    return torch.as_tensor(values, dtype=torch.float64).to(model.device, dtype)


def _first_order_only() -> None:
    if torch.is_grad_enabled():
        raise RuntimeError("aniso.torch has no second derivatives")


class _Root(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, a: Tensor) -> Tensor:
        context.root = _matrix.sqrt(_symmetric(a).cpu())
        return _like(context.root.clone(), a)

    @staticmethod
    def backward(context: Any, outer: Tensor) -> Tensor:
        """Solves S X + X S = outer."""
        _first_order_only()
        roots, basis = torch.linalg.eigh(context.root.to(outer.device))
        sums = roots[..., None] + roots[..., None, :]
        noise = 2 * roots.shape[-1] * torch.finfo(roots.dtype).eps * roots[..., -1:, None]
        turned = basis.mT @ (outer + outer.mT).double() @ basis / 2
        return _like(basis @ torch.where(sums > noise, turned / sums, 0) @ basis.mT, outer)


def sqrt(a: Tensor) -> Tensor:
    """`aniso.sqrt`, in the dtype and on the device of `a`, and differentiable.

    Within the null space of a singular matrix, where there is no derivative, the gradient is zero.
    """
    return _Root.apply(a)


class _Kl(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, cov_p: Tensor, cov_q: Tensor, *means: Tensor) -> Tensor:
        context.save_for_backward(cov_p, cov_q, *means)
        p, q = (_symmetric(a).cpu() for a in (cov_p, cov_q))
        return _like(_divergence.kl(p, q, *(mean.cpu() for mean in means)), cov_p)

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, ...]:
        _first_order_only()
        given = context.saved_tensors
        p, q = (_symmetric(a).cpu() for a in given[:2])
        inverse_p, inverse_q = _matrix.power(p, -1), _matrix.power(q, -1)
        weight, excess = outer.cpu().double()[..., None, None], p.double() - q.double()
        pull = inverse_q @ (given[2].double() - given[3].double()).cpu()[..., None]
        # Through P - Q, so that a near pair keeps its digits.
        for_p = inverse_q @ excess @ inverse_p
        for_q = -inverse_q @ excess @ inverse_q - pull @ pull.mT
        found = [*(weight * (a + a.mT) / 4 for a in (for_p, for_q)),
                 *(sign * (weight * pull)[..., 0] for sign in (1, -1))]
        return tuple(_like(a.sum_to_size(model.shape), model) for a, model in zip(found, given))


def kl(cov_p: Tensor, cov_q: Tensor, mean_p: Tensor | None = None,
       mean_q: Tensor | None = None) -> Tensor:
    """`aniso.kl`, in the dtype and on the device of `cov_p`, and differentiable."""
    zero = cov_p.new_zeros(cov_p.shape[-1:])
    return _Kl.apply(cov_p, cov_q, *(zero if mean is None else mean for mean in (mean_p, mean_q)))
