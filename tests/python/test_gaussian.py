"""Gaussians, and the factors of a covariance, of full rank or not."""

import pickle

import numpy as np
import pytest
from hypothesis import given, strategies as st

import aniso
from inputs import batches, close, definite, generators, layouts, orders


@given(generators, orders, batches, st.sampled_from([(), (4,), (2, 1)]), layouts)
def test_densities_broadcast(rng, d, batch, more, layout):
    mean, cov = rng.standard_normal(d), definite(rng, d, batch)
    x = rng.standard_normal((*more, *(n if n % 2 else 1 for n in batch), d))
    gaussian = aniso.Gaussian(mean, layout(cov))
    squares = np.einsum("...i,...ij,...j", x - mean, np.linalg.inv(cov), x - mean)
    logs = np.linalg.slogdet(cov)[1]
    close(gaussian.logpdf(layout(x)), -(squares + logs + d * np.log(2 * np.pi)) / 2)
    close(gaussian.mahalanobis(layout(x))**2, squares)
    close((gaussian.whiten(layout(x))**2).sum(-1), squares)
    close(gaussian.logdet, logs)
    assert gaussian.sample(more).shape == (*more, *batch, d)


@pytest.mark.parametrize("dtype", "df")
def test_a_singular_gaussian_lives_on_its_support(dtype):
    f = np.random.default_rng(1).standard_normal((5, 2))
    gaussian = pickle.loads(pickle.dumps(aniso.Gaussian(np.arange(5), (f @ f.T).astype(dtype))))
    draws = gaussian.sample(100_000, rng=2)
    assert gaussian.rank == 2 and (draws[0] == gaussian.sample(100_000, rng=2)[0]).all()
    close(np.cov(draws.T), f @ f.T, 0.02)
    close(draws.mean(0), np.arange(5.0), 0.01)
    entropy = 1 + np.log(2 * np.pi) + np.linalg.slogdet(f.T @ f)[1] / 2
    assert -gaussian.logpdf(draws).mean() == pytest.approx(entropy, abs=0.02)
    assert gaussian.logpdf(np.ones(5)) == -np.inf
    wider = aniso.Gaussian(np.arange(5), 2 * gaussian.cov.astype(dtype))
    assert gaussian.kl(wider) == pytest.approx(np.log(2) - 0.5, rel=1e-5)


@given(generators, orders, batches, layouts)
def test_factors(rng, d, batch, layout):
    a, any_square = definite(rng, d, batch), rng.standard_normal((*batch, d, d))
    close(aniso.cholesky(layout(a)), np.linalg.cholesky(a))
    close(aniso.logdet(layout(a)), np.linalg.slogdet(a)[1])
    deviations = np.sqrt(np.diagonal(a, 0, -2, -1))
    close(aniso.correlation(layout(a)), a / deviations[..., None] / deviations[..., None, :])
    values, vectors = np.linalg.eigh(any_square + np.swapaxes(any_square, -1, -2))
    close(aniso.nearest_semidefinite(layout(2 * any_square)),
          np.einsum("...ik,...k,...jk->...ij", vectors, values.clip(0), vectors))


def test_a_bad_point_is_named():
    with pytest.raises(aniso.Error, match="x: the input holds a NaN: see row 1, column 0"):
        aniso.Gaussian(None, np.eye(2)).logpdf([[0, 0], [np.nan, 0]])
    with pytest.raises(aniso.Error, match="x has 3 coordinates, and the Gaussian has 2"):
        aniso.Gaussian(None, np.eye(2)).whiten(np.ones(3))
