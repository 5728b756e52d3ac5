"""The network, and a whole SREC run, in PyTorch."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from inputs import DATA_SET_SIZE, PARAMETERS, Array, Methods, Problem, idx_names, read_idx

Tensor = Any
SHAPES = [(10, 1, 5, 5), (10,), (10, 10, 5, 5), (10,), (50, 160), (50,), (10, 50), (10,)]

# The paper preset's settings.
ETA, BATCH, MEANS, GROUP, RANK, REFRESH, EVALUATE_EVERY = 0.07, 200, 500, 20, 100, 100, 250
# Examples in one call: enough to hide the overhead, and few enough to stay in cache.
EXAMPLES_AT_ONCE = 500


def normalised(images: Array) -> Tensor:
    return (torch.tensor(images, dtype=torch.float32)[:, None] - 127.5) / 127.5


def unflatten(flat: Tensor, layout: Any = torch.channels_last) -> list[Tensor]:
    parts = flat.split([math.prod(shape) for shape in SHAPES])
    tensors = [part.view(shape) for part, shape in zip(parts, SHAPES)]
    return [t.to(memory_format=layout, copy=True) if t.dim() == 4 else t for t in tensors]


def logits(w: list[Tensor], x: Tensor) -> Tensor:
    x = functional.max_pool2d(functional.conv2d(x, w[0], w[1]), 2).relu()
    x = functional.max_pool2d(functional.conv2d(x, w[2], w[3]), 2).relu()
    return functional.linear(functional.linear(x.flatten(1), w[4], w[5]).relu(), w[6], w[7])


def loss(w: list[Tensor], x: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits(w, x), labels)


def mean_gradient(w: list[Tensor], x: Tensor, labels: Tensor) -> Tensor:
    leaves = [t.detach().requires_grad_() for t in w]
    return torch.cat([g.flatten() for g in torch.autograd.grad(loss(leaves, x, labels), leaves)])


def group_gradients(w: list[Tensor], x: Tensor, labels: Tensor, group: int) -> Tensor:
    each = torch.func.vmap(torch.func.grad(loss), in_dims=(None, 0, 0))
    parts = each(w, x.unflatten(0, (-1, group)), labels.view(-1, group))
    return torch.cat([part.flatten(1) for part in parts], dim=1)


def network(problem: Problem, parameters: Array, images: Array, labels: Array) -> Methods:
    flat, x, y = torch.tensor(parameters).float(), normalised(images), torch.tensor(labels).long()
    last, first = unflatten(flat), unflatten(flat, torch.contiguous_format)
    if problem.k == problem.n:
        return {"PyTorch channels-last": lambda: mean_gradient(last, x, y),
                "PyTorch channels-first": lambda: mean_gradient(first, x, y)}
    return {"PyTorch vmap, channels-last": lambda: group_gradients(last, x, y, problem.k),
            "PyTorch vmap, channels-first": lambda: group_gradients(first, x, y, problem.k)}


def evaluate(w: list[Tensor], x: Tensor, labels: Tensor) -> tuple[float, float]:
    with torch.inference_mode():
        z = torch.cat([logits(w, part) for part in x.split(EXAMPLES_AT_ONCE)])
        errors = z.argmax(1) != labels
        return float(functional.cross_entropy(z, labels)), float(errors.float().mean())


def srec_noise(w: list[Tensor], x: Tensor, labels: Tensor) -> tuple[Tensor, float, float]:
    """The draws until the next refresh, tr Σ, and the share of their variance in the first
    direction. The spectrum is in float64, as the harness's."""
    chosen = torch.randperm(len(x))[:MEANS * GROUP].split(EXAMPLES_AT_ONCE)
    means = torch.cat([group_gradients(w, x[i], labels[i], GROUP) for i in chosen]).double()
    means -= means.mean(0)
    values, vectors = torch.linalg.eigh(means @ means.T)
    trace = float(values.sum()) * GROUP / (MEANS - 1)
    roots = values[-RANK:].sqrt()
    directions = (vectors[:, -RANK:] / roots).T @ means
    deviations = (roots / roots.sum() * (ETA ** 2 / GROUP * trace)).sqrt()
    normals = torch.randn(REFRESH, RANK, dtype=torch.float64)
    return ((normals * deviations) @ directions).float(), trace, float(roots[-1] / roots.sum())


def srec_run(steps: int, data: Path) -> Array:
    """Returns SREC_COLUMNS at each evaluation after the first."""
    torch.manual_seed(1)
    sets = []
    for part in ("train", "t10k"):
        images, labels = (read_idx(data, name, DATA_SET_SIZE) for name in idx_names(part))
        sets.append((normalised(images), torch.tensor(labels).long()))
    x, y = sets[0]
    flat = torch.nn.init.trunc_normal_(torch.empty(PARAMETERS), std=0.02, a=-0.04, b=0.04)
    log, trace, top_share, length = [], math.nan, math.nan, 0.0
    for step in range(steps + 1):
        w = unflatten(flat)
        if step % EVALUATE_EVERY == 0:
            scores = [evaluate(w, *examples) for examples in sets]
            log.append((scores[0][0], trace, length / EVALUATE_EVERY, top_share))
            length = 0.0
        if step == steps:
            break
        if step % REFRESH == 0:
            noise, trace, top_share = srec_noise(w, x, y)
        batch = torch.randperm(len(x))[:BATCH]
        draw = noise[step % REFRESH]
        flat = flat - ETA * mean_gradient(w, x[batch], y[batch]) + draw
        length += float(draw @ draw)
    return np.array(log[1:])


def srec(problem: Problem, data: Path) -> Methods:
    return {"PyTorch": lambda: srec_run(problem.n, data)}
