"""A set of examples that can be picked by number."""

import hashlib
import math
from collections import Counter
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils import data

from .._native import Error

Batch = tuple[Tensor, Tensor]
READ_AT_ONCE = 1024


class Examples:
    """From a pair of tensors (inputs, targets), or a Dataset of such pairs."""

    def __init__(self, source: Any, name: str) -> None:
        if isinstance(source, (data.DataLoader, data.IterableDataset, Tensor)):
            raise Error(f"{name} is a {type(source).__name__}, and must be a pair of tensors "
                        "(inputs, targets) or a Dataset that can be indexed")
        if isinstance(source, (tuple, list)) and len(source) == 2 and isinstance(
                source[0], (Tensor, np.ndarray)):
            if len(source[0]) != len(source[1]):
                raise Error(f"{name} has {len(source[0])} inputs and {len(source[1])} targets")
            source = data.TensorDataset(*map(torch.as_tensor, source))
        self.numbers = torch.arange(len(source))
        if len(self) < 2:
            raise Error(f"{name} has fewer than two examples")
        while type(source) is data.Subset:
            self.numbers = torch.as_tensor(source.indices)[self.numbers] % len(source.dataset)
            source = source.dataset
        self.source = source

    def __len__(self) -> int:
        return len(self.numbers)

    def pick(self, places: Tensor) -> Batch:
        numbers = self.numbers[places.cpu()]
        inputs, targets = (self.source[numbers] if type(self.source) is data.TensorDataset else
                           data.default_collate([self.source[i] for i in numbers.tolist()]))
        return inputs, targets

    def draw(self, size: int, generator: Any) -> Batch:
        """Independently, with replacement."""
        return self.pick(torch.randint(len(self), (size,), generator=generator,
                                       device=generator.device))

    def addresses(self) -> Tensor:
        """Equal for the same example: its place in memory, or else in its Dataset."""
        if type(self.source) is not data.TensorDataset:
            return self.numbers
        inputs = self.source.tensors[0]
        return inputs.data_ptr() + self.numbers * inputs.stride(0) * inputs.element_size()

    def fingerprints(self) -> Counter[bytes]:
        found: Counter[bytes] = Counter()
        for places in torch.arange(len(self)).split(READ_AT_ONCE):
            inputs = self.pick(places)[0].detach().cpu()
            rows = inputs.reshape(len(places), -1).double().contiguous()
            found.update(hashlib.sha1(row, usedforsecurity=False).digest() for row in rows.numpy())
        return found


def shared_examples(spare: Examples, train: Examples) -> int:
    """How many spare examples are training ones, or 0 if chance explains them: inputs that take
    few values also repeat within the training set."""
    in_memory = all(type(side.source) is data.TensorDataset for side in (spare, train))
    if in_memory or spare.source is train.source:
        if same := int(torch.isin(spare.addresses(), train.addresses()).sum()):
            return same
    of_spare, of_train = spare.fingerprints(), train.fingerprints()
    shared = sum(copies for key, copies in of_spare.items() if key in of_train)
    by_chance = len(spare) * sum(n for n in of_train.values() if n > 1) / len(train)
    return shared if of_spare == of_train or shared > by_chance + 6 * math.sqrt(by_chance) else 0
