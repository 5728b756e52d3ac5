"""A refusal is an aniso.Error that names its cause."""

import pickle

import numpy as np
import pytest

import aniso

I2, BAD = np.eye(2), [[1, 2], [2, 1]]
ROWS = np.arange(12.0).reshape(4, 3)**2
WIDE = np.broadcast_to(1.0, (2, 10**6))

CASES = {
    "must be square": lambda: aniso.sqrt(ROWS),
    "must be a matrix": lambda: aniso.cov([1, 2, 3]),
    "not rectangular": lambda: aniso.cov([[1, 2], [3]]),
    "real numbers, and its dtype is complex": lambda: aniso.sqrt(I2 + 0j),
    "real numbers, and its dtype is <U1": lambda: aniso.sqrt([["1"]]),
    "masked cells": lambda: aniso.cov(np.ma.masked_less(ROWS, 1)),
    "integers that no double holds": lambda: aniso.cov([[2**60], [2**60 + 1]]),
    "x: the input holds a NaN: see row 1, column 0": lambda: aniso.cov([[1], [np.nan]]),
    "mean_q: the input holds an infinity: see cell 1": lambda: aniso.kl(I2, I2, None, [0, np.inf]),
    "cov_q: .* not positive semidefinite.* correlation beyond 1": lambda: aniso.kl(I2, BAD),
    "a: .* not symmetric.* mirror image": lambda: aniso.power([[1, 0], [0.5, 1]], 2),
    r"a, item \[1, 0\]: .* semidefinite": lambda: aniso.sqrt([[I2], [BAD]]),
    r"cov_p, item \[1\]: .* semidefinite": lambda: aniso.kl([I2, BAD], I2),
    r"x, item \[1\]: .* NaN": lambda: aniso.cov([I2, I2 * np.nan]),
    r"cov_q, item \[0\]: .* semidefinite": lambda: aniso.distance([I2, I2], BAD),
    "cov_q has 3 coordinates, and cov_p has 2": lambda: aniso.kl(I2, np.eye(3)),
    "mean_p has 1 coordinates": lambda: aniso.distance(I2, I2, [1]),
    "do not broadcast": lambda: aniso.kl([I2] * 2, [I2] * 3),
    "variances_q: .* see cell 1": lambda: aniso.kl_diagonal([1, 1], [1, -1], [-1, 0]),
    "floor_p is 0": lambda: aniso.kl_low_rank(I2, 0, I2, 1),
    "too few samples": lambda: aniso.cov([[1, 2]]),
    "3 weights for 4 samples": lambda: aniso.cov(ROWS, weights=[1, 1, 1]),
    "weights: a weight is negative.* cell 2": lambda: aniso.cov(ROWS, weights=[1, 1, -1, 1]),
    "all weights are zero": lambda: aniso.cov(np.asfortranarray(ROWS), weights=np.zeros(4)),
    "ddof is -1": lambda: aniso.cov(ROWS, -1),
    "ddof can only be 0": lambda: aniso.cov(ROWS, 1, shrink="oas"),
    "one of 'ledoit-wolf', 'oas'": lambda: aniso.cov(ROWS, shrink="lw"),
    "no proved error bound": lambda: aniso.cov(ROWS, weights=np.ones(4), return_error=True),
    "no error bound could be proved": lambda: aniso.kl(I2, I2 * 0, return_error=True),
    "x: the sizes are too large": lambda: aniso.cov(WIDE),
    "too large for a double": lambda: aniso.fid(([1e200], [[1]]), ([0], [[1]])),
    "must hold mu and sigma": lambda: aniso.fid({"mean": 0}, ROWS),
    "tolerance is -1": lambda: aniso.sqrt(I2, tolerance=-1),
    "trace is nan": lambda: aniso.scale(I2, np.nan),
    "trace is not positive": lambda: aniso.scale(I2 * 0, 1),
    "rank is 4, and must be from 0 to 3": lambda: aniso.spectrum(ROWS, 4),
    "has seen no rows": lambda: aniso.Stream().cov(),
    "x has 2 coordinates, and the stream has 3": lambda: aniso.Stream(ROWS).update(I2),
    "g has 2 coordinates, and the noise has 3": lambda: aniso.Noise.fit(ROWS).cost(I2),
    "noise is singular": lambda: aniso.Noise.fit(ROWS, rank=1, floor="none").cost(ROWS),
    "layers hold 4 parameters": lambda: aniso.Noise.fit(ROWS, "kronecker", layers=[(2, 2)]),
    "eta, batch and sigma go together": lambda: aniso.Noise.fit(ROWS, "fixed-prior", eta=1),
    "batch is 5, and must be from 1 to 4": lambda: aniso.step_kl(1, 0.1, 5, 4),
}


@pytest.mark.parametrize("message", CASES)
def test_the_message_names_the_cause(message):
    with pytest.raises(aniso.Error, match=message):
        CASES[message]()


def test_an_error_is_a_value_error_that_pickles():
    with pytest.raises(ValueError) as caught:
        aniso.sqrt(BAD)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.cause, str(copy)) == ("INDEFINITE", str(caught.value))


def test_inspect_says_why_without_raising():
    found = aniso.inspect(BAD)
    assert not found.is_covariance and "correlation beyond 1" in found.flaw


def test_a_tolerance_replaces_the_rule():
    assert aniso.sqrt([[1, 1.01], [1.01, 1]], tolerance=0.1) == pytest.approx(0.709, abs=1e-3)
