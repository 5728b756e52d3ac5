"""Gradients of a model's loss, as flat rows, with no effect on the model."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .._native import Error
from ._examples import Batch

CHUNK_CELLS, CHUNK_EXAMPLES = 2**23, 1024


def working_dtype(parameters: list[Tensor]) -> Any:
    return torch.float64 if any(p.dtype == torch.float64 for p in parameters) else torch.float32


class Gradients:
    def __init__(self, model: Any, loss_fn: Callable[[Any, Tensor], Tensor],
                 parameters: list[Tensor]) -> None:
        names = {id(p): name for name, p in model.named_parameters()}
        if any(id(p) not in names for p in parameters):
            raise Error("the optimizer has parameters that are not those of the noise's model")
        self.model, self.loss_fn = model, loss_fn
        self.parameters = {names[id(p)]: p for p in parameters}
        self.sizes = [p.numel() for p in parameters]
        self.dtype, self.device = working_dtype(parameters), parameters[0].device
        self.vectorises, self.running = True, False

    def _loss(self, weights: dict[str, Tensor], inputs: Tensor, targets: Tensor) -> Tensor:
        buffers = {name: buffer.clone() for name, buffer in self.model.named_buffers()}
        self.running = True
        try:
            outputs = torch.func.functional_call(self.model, (weights, buffers), inputs)
        finally:
            self.running = False
        return self.loss_fn(outputs, targets).mean()

    def _weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.parameters.items()}

    def of_batch(self, batch: Batch) -> Tensor:
        weights = {name: p.requires_grad_() for name, p in self._weights().items()}
        with torch.enable_grad():
            loss = self._loss(weights, *(part.to(self.device) for part in batch))
        parts = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)
        return torch.cat([part.reshape(-1) for part in parts]).to(self.dtype)

    def _fill(self, rows: Tensor, inputs: Tensor, targets: Tensor) -> None:
        if self.vectorises:
            one = torch.func.grad(self._loss)
            each = torch.func.vmap(one, (None, 0, 0), randomness="different")
            try:
                found = each(self._weights(), inputs, targets)
            except RuntimeError:  # vmap cannot run every layer
                self.vectorises = False
            else:
                for cells, part in zip(rows.split(self.sizes, 1), found.values()):
                    cells.view(part.shape).copy_(part)
                return
        for row, x, y in zip(rows, inputs, targets):
            row.copy_(self.of_batch((x, y)))

    @torch.no_grad()  # type: ignore[misc]
    def of_groups(self, batch: Batch, group: int) -> Tensor:
        """The mean gradient of each run of `group` examples."""
        inputs, targets = (part.to(self.device).unflatten(0, (-1, group)) for part in batch)
        rows = torch.empty(len(inputs), sum(self.sizes), dtype=self.dtype, device=self.device)
        chunk = max(min(CHUNK_CELLS // rows.shape[1], CHUNK_EXAMPLES // group), 1)
        for parts in zip(rows.split(chunk), inputs.split(chunk), targets.split(chunk)):
            self._fill(*parts)
        return rows
