"""The functions and constants of aniso.h, without their prefix; see extension/bind.py."""

from typing import Any


def __getattr__(name: str) -> Any: ...
