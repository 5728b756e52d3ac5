"""Gradient descent with Gaussian noise."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import torch
from torch import Tensor, distributed

from .._native import Error, positive
from ._factors import Factors, isotropic
from ._gradients import Gradients, working_dtype
from ._noise import GradientNoise

BLOCK_CELLS = 2**25


def seeded(generator: Any, device: Any) -> Any:
    """The caller's generator, or else a new one that `torch.manual_seed` makes repeatable."""
    if generator is None:
        return torch.Generator(device).manual_seed(int(torch.randint(2**62, (), device="cpu")))
    if generator.device.type != torch.device(device).type:
        raise Error(f"the generator is on {generator.device}, and must be on {device}")
    return generator


def is_distributed() -> bool:
    return bool(distributed.is_available() and distributed.is_initialized() and
                distributed.get_world_size() > 1)


class SGLD(torch.optim.Optimizer):  # type: ignore[misc]
    """w ← w - lr·(gradient + weight_decay·w) + noise.

    `noise` is a GradientNoise, or a number: the trace of isotropic noise. All the parameters lie on
    one device, and so does `generator`. With several processes, the first draws for them all.
    """

    def __init__(self, params: Any, lr: float, noise: GradientNoise | float, *,
                 weight_decay: float = 0.0, generator: Any = None) -> None:
        if not isinstance(noise, GradientNoise):
            positive(noise, "noise", or_zero=True)
        self.noise, self.steps = noise, 0
        self._factors: Factors | None = None
        # An accountant sets this. It may refuse the step, and returns the gradient's weight.
        self.supervisor: Callable[[], float] | None = None
        super().__init__(params, {"lr": positive(lr, "lr", True),
                                  "weight_decay": positive(weight_decay, "weight_decay", True)})
        self.generator = seeded(generator, self.param_groups[0]["params"][0].device)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        super().add_param_group(param_group)
        self._trained: list[Tensor] = []

    def trained(self) -> list[tuple[Tensor, dict[str, Any]]]:
        """Each parameter that is not frozen, with its group. A change of them starts a new fit."""
        found = [(p, group) for group in self.param_groups for p in group["params"]
                 if p.requires_grad and p.numel()]
        parameters = [p for p, _ in found]
        if not parameters:
            raise Error("no parameter requires a gradient")
        if list(map(id, parameters)) != list(map(id, self._trained)):
            if len({p.device for p in parameters}) > 1 or any(p.is_complex() for p in parameters):
                raise Error("the parameters must be real, and lie on one device")
            if isinstance(self.noise, GradientNoise):
                self.gradients = Gradients(self.noise.model, self.noise.loss_fn, parameters)
            self._trained, self._factors, self._age = parameters, None, 0
            self._draws = parameters[0].new_empty(0, dtype=working_dtype(parameters))
        return found

    def noise_multiple(self, group: dict[str, Any]) -> float:
        """Noise whose trace is not given follows each group's learning rate."""
        follows = isinstance(self.noise, GradientNoise) and self.noise.trace is None
        return float(group["lr"]) if follows else 1.0

    def factors(self) -> Any:
        """The covariance of the next draw, which is fitted now if that is due."""
        if not isinstance(self.noise, GradientNoise):
            shapes = [tuple(p.shape) for p in self._trained]
            self._factors = self._factors or isotropic(shapes, self.noise, self._draws)
        elif self._factors is None or self._age >= self.noise.refresh:
            self._factors, self._draws = None, self._draws.new_empty(0)
            self._factors, self._age = self.noise.fit(self.gradients, self.generator), 0
        return self._factors

    def _next_draw(self, d: int) -> Tensor:
        """Drawing several at once reads the directions once."""
        if is_distributed() and distributed.get_rank() > 0:
            return self._draws.new_empty(d)
        factors = self.factors()
        if not len(self._draws):
            due = self.noise.refresh - self._age if isinstance(self.noise, GradientNoise) else 1
            self._draws = factors.draw(max(min(due, BLOCK_CELLS // d), 1), self.generator)
        draw, self._draws = self._draws[0], self._draws[1:]
        self._age += 1
        return draw

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        with torch.no_grad():
            trained = self.trained()
            weight = self.supervisor() if self.supervisor else 1.0
            sizes = [p.numel() for p, _ in trained]
            draw = self._next_draw(sum(sizes))
            if is_distributed():
                distributed.broadcast(draw, 0)
            for (p, group), part in zip(trained, draw.split(sizes)):
                # The whole change is added at once, so that no rounding comes before the noise.
                lr, change = float(group["lr"]), part.view(p.shape).mul_(self.noise_multiple(group))
                if p.grad is not None and weight:
                    change.add_(p.grad, alpha=-lr * weight)
                if group["weight_decay"]:
                    change.add_(p, alpha=-lr * group["weight_decay"])
                p.add_(change)
        self.steps += 1
        return loss

    def state_dict(self) -> dict[str, Any]:
        """With the noise and the generator, so that a resumed run repeats an unbroken one."""
        self.trained()
        factors = self._factors and {f.name: vars(self._factors)[f.name] for f in fields(Factors)}
        return {**super().state_dict(),
                "sgld": {"format": 1, "steps": self.steps, "age": self._age, "factors": factors,
                         "draws": self._draws.clone(), "generator": self.generator.get_state()}}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        saved = state_dict.get("sgld", {})
        if saved.get("format") != 1:
            raise Error("this is not the state of an aniso.torch.SGLD that this release can read")
        shapes, factors = [tuple(p.shape) for p, _ in self.trained()], saved["factors"]
        if factors and list(map(tuple, factors["shapes"])) != shapes:
            raise Error("the saved noise is for parameters of other shapes")
        super().load_state_dict(state_dict)

        def moved(tensor: Tensor | None) -> Any:
            return None if tensor is None else tensor.to(self._draws)

        self.generator.set_state(saved["generator"].cpu())
        self.steps, self._age = saved["steps"], saved["age"]
        self._draws = moved(saved["draws"]).clone()
        self._factors = factors and Factors(
            shapes, moved(factors["spread"]), moved(factors["rows"]),
            [(moved(a), moved(b)) for a, b in factors["turns"]])

    def __getstate__(self) -> dict[str, Any]:
        own = ("noise", "steps", "supervisor", "generator", "gradients", "_trained", "_factors",
               "_age", "_draws")
        return {**super().__getstate__(), **{k: v for k, v in vars(self).items() if k in own}}
