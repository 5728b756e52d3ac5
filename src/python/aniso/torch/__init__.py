"""SGLD with shaped noise and a generalisation bound for any model, and differentiable kernels."""

from ._accountant import Accountant, Bound
from ._functions import kl, sqrt
from ._noise import GradientNoise
from ._optimizer import SGLD

__all__ = ["Accountant", "Bound", "GradientNoise", "SGLD", "kl", "sqrt"]
