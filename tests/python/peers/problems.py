"""A small classification problem, and a run of SGLD on it."""

import torch
from torch import nn

import aniso.torch

LOSS = nn.CrossEntropyLoss()


def examples(n, seed):
    generator = torch.Generator().manual_seed(seed)
    y = torch.randint(3, (n,), generator=generator)
    return torch.randn(n, 5, generator=generator) + 2 * torch.eye(5)[y], y


TRAIN, SPARE = examples(400, 1), examples(300, 2)


def network(*between):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(5, 4), *between, nn.Tanh(), nn.Linear(4, 3))


def optimizer_of(model, shape="srec", loss=LOSS, spare=SPARE, **settings):
    settings = {"means": 30, "group": 4, "refresh": 7, **settings}
    noise = aniso.torch.GradientNoise(model, loss, spare, shape, **settings)
    return aniso.torch.SGLD(model.parameters(), 0.1, noise)


def train(model, optimizer, batches, after=lambda: None):
    for x, y in batches:
        optimizer.zero_grad()
        LOSS(model(x), y).backward()
        optimizer.step()
        after()


def flat(model):
    return nn.utils.parameters_to_vector(model.parameters()).detach()
