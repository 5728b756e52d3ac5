"""Draws a run's batches, and sums the information that its steps take from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._bounds import Account
from .._native import Error, count
from . import _audit
from ._audit import invalid
from ._examples import Batch, Examples, shared_examples
from ._noise import GradientNoise
from ._optimizer import SGLD, is_distributed, seeded

AUDIT_EVERY = 25
ASSUMPTIONS = (
    "the loss lies between 0 and 1, as the error rate does",
    "the examples are independent draws from one distribution, and none is also a spare one",
    "the first weights, the settings, the learning rates and the last step do not depend on the "
    "training set",
    "it bounds an expectation over training sets and runs, which one run only estimates",
)


@dataclass(frozen=True)
class Bound:
    """`gap` bounds the expected true loss less the training loss, of the last weights or of any
    average of the run's. `standard_error` is that of sampling examples within this run. `risk`
    bounds the expected true loss, if the training error was given."""

    gap: float
    standard_error: float
    risk: float | None
    kl: float
    steps: int
    assumptions: tuple[str, ...] = ASSUMPTIONS

    def __float__(self) -> float:
        return self.gap

    def __str__(self) -> str:
        risk = "" if self.risk is None else f", and true error ≤ {self.risk:.3f}"
        return (f"generalisation gap ≤ {self.gap:.3f} ± {self.standard_error:.3f}{risk}, after "
                f"{self.steps} steps" + "".join(f"\n  - {line}" for line in self.assumptions))


class Pass(NamedTuple):
    """A call of the model, with what it takes to repeat it."""

    inputs: Any
    random_state: Any
    autocast: Any


class Accountant:
    """The generalisation bound of an SGLD run on `train_data`.

    Each example joins a batch independently, so that batches have `batch` examples on average, and
    the step divides the sum of their gradients by that constant. Each step's KL is estimated from
    `examples` fresh training examples. A set-up or a step that would void the bound raises Error.
    """

    def __init__(self, optimizer: SGLD, train_data: Any, batch: int, *, examples: int = 8,
                 generator: Any = None) -> None:
        if not isinstance(optimizer, SGLD) or not isinstance(optimizer.noise, GradientNoise):
            raise Error("the accountant needs an aniso.torch.SGLD with a GradientNoise, of any "
                        "shape, for its model and loss")
        if is_distributed() or optimizer.supervisor:
            raise Error("a run has one accountant, and one process")
        self.optimizer, self.noise = optimizer, optimizer.noise
        self.train = Examples(train_data, "train_data")
        self.examples = count(examples, "examples", 2)
        self.account = Account(batch, len(self.train))
        self.generator = seeded(generator, "cpu")
        self.steps = 0
        self._drawn: tuple[Batch, float] | None = None
        self._snapshot: _audit.Snapshot | None = None
        self._hooks: list[Any] = []
        self._passes: list[Pass] = []
        self._outputs: Any = None
        self._gradient_versions: dict[int, int] = {}
        if len(self.train.numbers.unique()) < len(self.train):
            raise invalid("train_data holds an example more than once")
        if not self.noise.floor:
            raise invalid("noise without a floor has an infinite bound")
        if shared := shared_examples(self.noise.spare, self.train):
            raise invalid(f"{shared} of the examples that shape the noise are training examples")
        self._check_model()
        optimizer.supervisor = self._supervise

    def _check_model(self) -> None:
        self.optimizer.trained()
        _audit.check_layers(self.noise.model)
        batch = self.noise.spare.draw(8, torch.Generator().manual_seed(self.steps))
        _audit.check_examples_stay_apart(self.optimizer.gradients, batch)

    def _watch(self) -> None:
        """The hooks last for one step, so that no saved or copied model carries them."""
        model, gradients = self.noise.model, self.optimizer.gradients
        kind = gradients.device.type

        def before(_: Any, inputs: Any) -> None:
            if torch.is_grad_enabled() and not gradients.running:
                autocast = torch.get_autocast_dtype(kind), torch.is_autocast_enabled(kind)
                self._passes.append(Pass(inputs, _audit.random_state(gradients.device), autocast))

        def after(_: Any, inputs: Any, outputs: Any) -> None:
            if torch.is_grad_enabled() and not gradients.running:
                self._outputs = outputs

        def accumulated(p: Any) -> None:
            self._gradient_versions[id(p)] = p.grad._version

        self._passes, self._gradient_versions = [], {}
        self._hooks = [model.register_forward_pre_hook(before), model.register_forward_hook(after),
                       *(p.register_post_accumulate_grad_hook(accumulated)
                         for p in gradients.parameters.values())]

    def _end_step(self) -> None:
        self._drawn = self._outputs = None
        while self._hooks:
            self._hooks.pop().remove()

    def _draw(self) -> tuple[Batch, float]:
        """A batch, and its size over the expected one. Few models take an empty batch, so a spare
        example stands in for that, with no weight."""
        chances = torch.rand(len(self.train), dtype=torch.float64, generator=self.generator)
        places = (chances < self.account.batch / len(self.train)).nonzero()[:, 0]
        batch = self.train.pick(places) if len(places) else self.noise.spare.draw(1, self.generator)
        return batch, len(places) / self.account.batch

    def batches(self, steps: int) -> Iterator[Batch]:
        """Yields (inputs, targets) for `steps` more steps, each to be used for one."""
        try:
            for _ in range(count(steps, "steps")):
                self.optimizer.trained()
                self._snapshot = self._snapshot or _audit.Snapshot(
                    self.noise.model, self.optimizer.gradients.parameters)
                self._drawn = (inputs, targets), _ = self._draw()
                self._watch()
                yield inputs.clone(), targets.clone()
                if self._drawn:
                    raise invalid("a batch was drawn, and no step was taken with it")
        finally:
            self._end_step()

    def _check_step(self, batch: Batch) -> None:
        gradients = self.optimizer.gradients
        given = [call.inputs[0] for call in self._passes if len(call.inputs) == 1]
        if len(self._passes) != 1 or not given or not torch.equal(given[0], batch[0].to(given[0])):
            raise invalid("the model must be called once a step, on the batch as it was drawn")
        _audit.check_layers(self.noise.model)
        for p in gradients.parameters.values():
            version = self._gradient_versions.get(id(p))
            if version is not None and (p.grad is None or p.grad._version != version):
                raise invalid("the gradient was changed after backward, as by clipping")
        # A missing zero_grad shows at the second step.
        if self.steps % AUDIT_EVERY and self.steps != 1:
            return
        _, state, autocast = self._passes[0]
        _audit.check_loss_is_a_mean(self.noise.loss_fn, self._outputs, batch[1])
        with _audit.replaying(state, gradients.device), torch.autocast(gradients.device.type,
                                                                       *autocast):
            expected = gradients.of_batch(batch)
        found = [torch.zeros_like(p) if p.grad is None else p.grad
                 for p in gradients.parameters.values()]
        if not _audit.agree(torch.cat([part.reshape(-1) for part in found]), expected):
            raise invalid("the gradient is not that of the noise's loss_fn on the batch that was "
                          "drawn; call zero_grad, and neither scale nor clip it")
        self._check_model()

    def _check_history(self) -> None:
        if self.optimizer.steps != self.steps:
            raise invalid(f"the optimizer has taken {self.optimizer.steps} steps, and the "
                          f"accountant drew the batches of {self.steps}")
        if self._snapshot:
            self._snapshot.check()

    def _costs(self) -> Tensor:
        gradients = self.optimizer.gradients
        rows = gradients.of_groups(self.train.draw(self.examples, self.generator), 1)
        for (_, group), cells in zip(self.optimizer.trained(), rows.split(gradients.sizes, 1)):
            lr = float(group["lr"])
            cells *= lr and lr / self.optimizer.noise_multiple(group)
        return self.optimizer.factors().costs(rows)

    def _supervise(self) -> float:
        if not self._drawn:
            raise invalid("the step has no batch from accountant.batches")
        batch, weight = self._drawn
        self._check_history()
        self._check_step(batch)
        self.account.charge(self._costs(), eta=1)
        self._end_step()
        self.steps += 1
        if self._snapshot:
            self._snapshot.allow_step()
        return weight

    def bound(self, train_error: float | None = None) -> Bound:
        """The bound of the steps so far. Ask for it before you load other weights."""
        self._check_history()
        found = self.account.bounds(train_error or 0.0)
        return Bound(found.gap, found.gap_error, None if train_error is None else found.risk,
                     self.account.kl, self.steps)

    def state_dict(self) -> dict[str, Any]:
        """Take it between a step and the next batch."""
        if self._drawn:
            raise Error("the batch that was drawn has not had its step yet")
        return {"format": 1, "sizes": (self.account.batch, self.account.samples),
                "steps": self.steps, "kl": (self.account.kl, self.account.variance),
                "generator": self.generator.get_state()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        sizes = self.account.batch, self.account.samples
        if saved.get("format") != 1 or tuple(saved["sizes"]) != sizes:
            raise Error(f"this is not the state of an accountant with batch and size {sizes}")
        self.steps, self._snapshot = saved["steps"], None
        self.account.kl, self.account.variance = saved["kl"]
        self.generator.set_state(saved["generator"].cpu())
