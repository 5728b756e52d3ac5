"""SREC with a floor on a network of one hidden layer, in PyTorch alone. A call takes the steps from
one fit of the noise to the next, and returns how far the weights moved."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from inputs import SIDE, Array, Methods, Problem

RATE, BATCH, MEANS, GROUP, RANK = 0.07, 200, 250, 20, 100


class Training:
    """problem.k hidden units; a call takes problem.n steps."""

    def __init__(self, problem: Problem, images: Array, labels: Array) -> None:
        torch.manual_seed(1)
        self.model = torch.nn.Sequential(torch.nn.Linear(SIDE * SIDE, problem.k), torch.nn.ReLU(),
                                         torch.nn.Linear(problem.k, 10))
        pixels = torch.from_numpy(images).flatten(1).float() / 255
        self.data = pixels, torch.from_numpy(labels).long()
        self.steps, self.weights = problem.n, list(self.model.parameters())
        self.start = [p.detach().clone() for p in self.weights]

    def pick(self, *shape: int) -> list[Any]:
        places = torch.randint(len(self.data[0]), shape)
        return [part[places] for part in self.data]

    def run(self, update: Callable[[int], object]) -> Any:
        for step in range(self.steps):
            x, y = self.pick(BATCH)
            self.model.zero_grad()
            cross_entropy(self.model(x), y).backward()
            with torch.no_grad():
                update(step)
        with torch.no_grad():
            moved = torch.cat([(p - start).flatten() for p, start in zip(self.weights, self.start)])
            torch._foreach_copy_(self.weights, self.start)
        return moved


def fit(training: Training) -> tuple[Any, float]:
    """The noise's factor, and the deviation of its floor."""
    def loss(weights: Any, x: Any, y: Any) -> Any:
        return cross_entropy(torch.func.functional_call(training.model, weights, x), y)

    weights = {name: p.detach() for name, p in training.model.named_parameters()}
    each = torch.func.vmap(torch.func.grad(loss), (None, 0, 0))
    means = each(weights, *training.pick(MEANS, GROUP))
    rows = torch.cat([part.flatten(1) for part in means.values()], 1)
    del means
    rows -= rows.mean(0)
    values, vectors = torch.linalg.eigh(rows @ rows.T)
    top, others = values[-RANK:], rows.shape[1] - RANK
    floor = float((values[:-RANK].sum() / others).sqrt())
    unit = RATE**2 * float(values.sum()) / (MEANS - 1) / (float(top.sqrt().sum()) + others * floor)
    mixtures = vectors[:, -RANK:] * (unit * (top.sqrt() - floor) / top).sqrt()
    return mixtures.T @ rows, (unit * floor) ** 0.5


def srec(training: Training, block: int) -> Any:
    """Draws the noise of `block` steps at once."""
    (factor, floor), weights = fit(training), training.weights
    draws = torch.empty(0)

    def update(step: int) -> None:
        nonlocal draws
        if step % block == 0:
            draws = torch.randn(block, factor.shape[1]).addmm_(torch.randn(block, RANK), factor,
                                                               beta=floor)
        parts = draws[step % block].split([p.numel() for p in weights])
        torch._foreach_add_(weights, [part.view_as(p) for part, p in zip(parts, weights)])
        torch._foreach_add_(weights, [p.grad for p in weights], alpha=-RATE)

    return training.run(update)


def optimiser(problem: Problem, images: Array, labels: Array) -> Methods:
    training = Training(problem, images, labels)
    return {"PyTorch, a draw at a time": partial(srec, training, 1),
            "PyTorch, draws in blocks": partial(srec, training, problem.n)}
