"""Trains a small network on Fashion-MNIST with SGLD, and bounds its generalisation gap.

    python examples/torch_sgld.py [--data FOLDER] [--steps N]

The lines that differ from a loop with SGD are marked.
"""

import argparse
import gzip
import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import aniso.torch


def read(folder: Path, part: str) -> tuple[Tensor, Tensor]:
    def cells(name: str, header: int) -> Tensor:
        with gzip.open(folder / f"{part}-{name}-ubyte.gz") as file:
            return torch.tensor(np.frombuffer(file.read(), np.uint8, offset=header))

    return cells("images-idx3", 16).reshape(-1, 784) / 255 - 0.3, cells("labels-idx1", 8).long()


def error_rate(model: nn.Module, x: Tensor, y: Tensor) -> float:
    with torch.no_grad():
        return float((model(x).argmax(1) != y).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="the folder of Fashion-MNIST's four .gz files",
                        default=os.environ.get("ANISO_DATA", "/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--steps", type=int, default=600)
    options = parser.parse_args()
    (images, labels), test = read(options.data, "train"), read(options.data, "t10k")
    train = images[:50_000], labels[:50_000]
    torch.manual_seed(1)
    model = nn.Sequential(nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 10))
    loss_fn = nn.CrossEntropyLoss()

    spare = images[50_000:], labels[50_000:]  # aniso
    noise = aniso.torch.GradientNoise(model, loss_fn, spare, shape="kronecker")  # aniso
    optimizer = aniso.torch.SGLD(model.parameters(), lr=0.1, noise=noise)  # aniso
    accountant = aniso.torch.Accountant(optimizer, train, batch=1000)  # aniso
    for step, (x, y) in enumerate(accountant.batches(options.steps), 1):  # aniso
        optimizer.zero_grad()
        loss = loss_fn(model(x), y)
        loss.backward()
        optimizer.step()
        if step % 50 == 0:
            print(f"step {step} of {options.steps}: loss {loss.item():.3f}", flush=True)

    print(f"test error {error_rate(model, *test):.3f}")
    print(accountant.bound(error_rate(model, *train)))  # aniso


if __name__ == "__main__":
    main()
