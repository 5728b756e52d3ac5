"""Each call gives the value of its definition, for any batch and layout."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import aniso
from inputs import batches, close, definite, generators, layouts, orders


def centred(x, w):
    return x - np.einsum("...n,...nd->...d", w, x)[..., None, :] / w.sum(-1)[..., None, None]


def textbook_kl(p, q, gap):
    ratio = np.linalg.solve(q, p + gap[..., None] * gap[..., None, :])
    logs = np.linalg.slogdet(q)[1] - np.linalg.slogdet(p)[1]
    return (np.trace(ratio, axis1=-2, axis2=-1) - p.shape[-1] + logs) / 2


@given(generators, st.integers(3, 300), orders, batches, layouts, st.sampled_from("df"),
       st.booleans(), st.integers(0, 1))
def test_cov(rng, n, d, batch, layout, dtype, weighted, ddof):
    x = (rng.standard_normal((*batch, n, d)) + 100).astype(dtype)
    w = rng.uniform(0.5, 2, n) if weighted else np.ones(n)
    y = centred(x.astype(float), w)
    expected = np.einsum("n,...ni,...nj->...ij", w, y, y) / (w.sum() - ddof * (w @ w) / w.sum())
    close(aniso.cov(layout(x), ddof, w if weighted else None), expected)
    if not weighted:
        close(aniso.variances(layout(x), ddof), np.diagonal(expected, 0, -2, -1))
        close(aniso.total_variance(layout(x), ddof), np.trace(expected, 0, -2, -1))


def test_cov_of_many_blocks_in_column_order():
    rng = np.random.default_rng(1)
    x, w = rng.standard_normal((3, 200_000)).T, rng.uniform(size=200_000)
    close(aniso.cov(x, weights=w), np.cov(x.T, aweights=w))


@given(generators, st.integers(2, 40), orders, batches, st.sampled_from(["ledoit-wolf", "oas"]))
def test_shrinkage(rng, n, d, batch, method):
    x = rng.standard_normal((*batch, n, d)) * np.arange(1, d + 1)
    result = aniso.cov(x, shrink=method)
    assert result.shape == (*batch, d, d)
    for i in np.ndindex(batch):
        y = x[i] - x[i].mean(0)
        c = y.T @ y / n
        target = np.trace(c) / d * np.eye(d)
        spread = np.sum((c - target)**2) or 1
        noise = (np.sum((y[:, :, None] * y[:, None] - c)**2) / n**2 if method == "ledoit-wolf"
                 else (np.sum(c**2) + np.trace(c)**2) / (n + 1))
        close(result[i], c + min(noise / spread, 1) * (target - c))


@given(generators, orders, batches, layouts)
def test_matrix_functions(rng, d, batch, layout):
    a = definite(rng, d, batch)
    root = aniso.sqrt(layout(a))
    close(root @ root, a)
    assert (np.linalg.eigvalsh(root) > 0).all()
    close(aniso.power(layout(a), -1), np.linalg.inv(a))
    close(aniso.power(layout(a), 0.5), root)
    close(aniso.scale(layout(a), 3), 3 * a / np.trace(a, 0, -2, -1)[..., None, None])
    close(aniso.least_eigenvalue(layout(a)), np.linalg.eigvalsh(a)[..., 0], 1e-8)
    close(aniso.inspect(layout(a)).rank, np.full(batch, d))


@given(generators, orders, batches, layouts)
def test_divergences_broadcast(rng, d, batch, layout):
    p, q = definite(rng, d, batch), definite(rng, d)
    mean_p, mean_q = rng.standard_normal(d), rng.standard_normal((2, *(1 for _ in batch), d))
    gap = np.broadcast_to(mean_p - mean_q, (2, *batch, d))
    given = [layout(a) for a in (p, q, mean_p, mean_q)]
    close(aniso.kl(*given), textbook_kl(p, np.broadcast_to(q, (2, *batch, d, d)), gap))
    cross = np.sqrt(np.linalg.eigvals(p @ q).real).sum(-1)
    close(aniso.distance(*given)**2, (gap**2).sum(-1) + np.trace(p + q, 0, -2, -1) - 2 * cross)


@given(generators, orders, st.integers(0, 4), layouts)
def test_structured_kls(rng, d, k, layout):
    f, g, gap = rng.standard_normal((k, d)), rng.standard_normal((2, d)), rng.standard_normal(d)
    expected = textbook_kl(f.T @ f + np.eye(d), g.T @ g + 2 * np.eye(d), gap)
    close(aniso.kl_low_rank(layout(f), 1, layout(g), 2, gap), expected)
    u, v = rng.uniform(1, 2, (2, d))
    close(aniso.kl_diagonal(layout(u), layout(v), None, gap),
          textbook_kl(np.diag(u), np.diag(v), gap))


@given(generators, st.integers(2, 30), orders, batches, layouts, st.sampled_from("df"))
def test_spectrum(rng, n, d, batch, layout, dtype):
    g = rng.standard_normal((*batch, n, d)).astype(dtype)
    y = centred(g.astype(float), np.ones(n))
    c = np.swapaxes(y, -1, -2) @ y / (n - 1)
    values, directions, rank = aniso.spectrum(layout(g))
    close(np.einsum("...k,...ki,...kj->...ij", values, directions, directions), c)
    close(rank, np.full(batch, min(n - 1, d)))
    top = aniso.spectrum(layout(g), 1)
    close(top.values, np.linalg.eigvalsh(c)[..., -1:])
    assert top.directions.shape == (*batch, 1, d)


def test_fid_takes_features_statistics_and_files(tmp_path):
    a = np.random.default_rng(2).standard_normal((50, 4))
    b, c = 2 * a + 1, np.cov(a.T)
    np.savez(tmp_path / "a.npz", mu=a.mean(0), sigma=c)
    expected = np.sum((a.mean(0) + 1)**2) + np.trace(c)
    for side in (a, a.tolist(), (a.mean(0), c), aniso.Stream(a), tmp_path / "a.npz",
                 str(tmp_path / "a.npz")):
        assert aniso.fid(side, b) == pytest.approx(expected, rel=1e-12)


def assert_covers(result, error, exact):
    for value, bound, truth in zip(np.ravel(result), np.ravel(error), np.ravel(exact), strict=True):
        assert abs(Fraction(value) - truth) <= bound < 1e-10 * max(np.abs(result).max(), 1)


@given(generators, st.integers(1, 5), st.sampled_from([(), (2,)]))
def test_error_bounds_cover_exact_answers(rng, d, batch):
    exact = np.vectorize(Fraction, [object])
    x = rng.standard_normal((*batch, 7, d)) + 1e6
    y = exact(x) - exact(x).sum(-2, keepdims=True) / 7
    assert_covers(*aniso.cov(x, return_error=True), np.swapaxes(y, -1, -2) @ y / 6)
    f = rng.integers(-3, 4, (*batch, d, d))
    root = f @ np.swapaxes(f, -1, -2) + 3 * np.eye(d, dtype=int)
    a = root @ root
    assert_covers(*aniso.sqrt(a, return_error=True), root)
    assert_covers(*aniso.scale(a, 1, return_error=True),
                  exact(1.0 * a) / exact(1.0 * np.trace(a, 0, -2, -1)[..., None, None]))
    # With a gap of A·1, the KL of equal covariances is half the sum of A's cells.
    assert_covers(*aniso.kl(a, a, a.sum(-1), return_error=True), a.sum((-2, -1)) / 2)


def test_the_precision_of_floats_sets_the_tolerance():
    f = np.random.default_rng(3).standard_normal((12, 5))
    single = (f @ f.T).astype(np.float32)
    for a in single, single.astype(float), single.astype(np.float16):
        assert aniso.inspect(a).rank == 5
        assert aniso.kl(a, 2 * a) == pytest.approx(2.5 * (np.log(2) - 0.5), rel=1e-2)
    assert aniso.spectrum((f.T[:, :3] @ f[:3]).astype(np.float32)).rank == 3
    assert aniso.inspect(np.float32([[2**23 + 1, 2**23], [2**23, 2**23 + 1]])).rank == 2
