"""Checks that a step's gradient is a mean of single examples' gradients, as the bound assumes."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .._native import Error
from ._examples import Batch
from ._gradients import Gradients

# Two orders of summation agree far better than this, even in TF32.
AGREEMENT = 5e-3
NO_MEAN = "the loss of a batch is not the mean of its examples' losses"


def invalid(cause: str) -> Error:
    return Error(f"the bound would not be valid: {cause}")


def agree(a: Tensor, b: Tensor) -> bool:
    return bool((a - b).double().norm() <= AGREEMENT * b.double().norm())


def random_state(device: Any) -> tuple[Tensor, Any]:
    module = None if device.type == "cpu" else getattr(torch, device.type)
    return torch.get_rng_state(), module and module.get_rng_state(device)


@contextlib.contextmanager
def replaying(state: tuple[Tensor, Any], device: Any) -> Iterator[None]:
    """Gives dropout the same masks again, and leaves the global generators as they were."""
    def restore(saved: tuple[Tensor, Any]) -> None:
        torch.set_rng_state(saved[0])
        if saved[1] is not None:
            getattr(torch, device.type).set_rng_state(saved[1], device)

    before = random_state(device)
    restore(state)
    try:
        yield
    finally:
        restore(before)


def check_layers(model: Any) -> None:
    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.modules.batchnorm._BatchNorm) and (
                layer.training or layer.running_mean is None):
            raise invalid(f"layer {name!r} is a {type(layer).__name__}, which mixes examples; "
                          "use GroupNorm or LayerNorm")


def check_loss_is_a_mean(loss_fn: Any, outputs: Any, targets: Tensor) -> None:
    """On a whole batch, as weights for a rare class show in no small one."""
    if not torch.is_tensor(outputs) or outputs.shape[:1] != targets.shape[:1]:
        return
    with torch.enable_grad():
        rows = outputs.detach().to(torch.promote_types(outputs.dtype, torch.float32))
        rows, targets = rows.requires_grad_(), targets.to(rows.device)
        singles = [loss_fn(*pair).mean() for pair in zip(rows.split(1), targets.split(1))]
        whole, apart = (torch.autograd.grad(loss, rows)[0]
                        for loss in (loss_fn(rows, targets).mean(), torch.stack(singles).mean()))
    if not agree(whole, apart):
        raise invalid(NO_MEAN)


class Snapshot:
    """Notices any change of a model but an optimizer's steps, as it could carry training data."""

    def __init__(self, model: Any, stepped: dict[str, Tensor]) -> None:
        self.model, self.versions = model, {name: p._version for name, p in stepped.items()}
        self.others = {name: t.detach().clone() for name, t in self._tensors()
                       if name not in stepped}

    def _tensors(self) -> list[tuple[str, Tensor]]:
        return [*self.model.named_parameters(), *self.model.named_buffers()]

    def check(self) -> None:
        for name, t in self._tensors():
            if t._version != self.versions.get(name) and not (
                    name in self.others and torch.equal(t, self.others[name])):
                raise invalid(f"{name} was changed outside the optimizer")

    def allow_step(self) -> None:
        self.versions = {name: version + 1 for name, version in self.versions.items()}


def check_examples_stay_apart(gradients: Gradients, batch: Batch) -> None:
    """For eight examples: pairs a, b, c and d."""
    state = random_state(gradients.device)

    def of_pairs(*pairs: int) -> Tensor:
        places = [2 * pair + i for pair in pairs for i in (0, 1)]
        with replaying(state, gradients.device):
            return gradients.of_batch((batch[0][places], batch[1][places]))

    # With the same masks in each place, ab + cd = ad + cb unless the places interact.
    if not agree(of_pairs(0, 1) + of_pairs(2, 3), of_pairs(0, 3) + of_pairs(2, 1)):
        raise invalid("the model or the loss mixes the examples of a batch")
    layers = list(gradients.model.modules())
    modes = [layer.training for layer in layers]
    gradients.model.eval()
    try:
        is_mean = agree(of_pairs(0, 1, 2, 3), gradients.of_groups(batch, 1).mean(0))
    finally:
        for layer, mode in zip(layers, modes):
            layer.training = mode
    if not is_mean:
        raise invalid(NO_MEAN)
