"""Noise has the covariance of its shape, and the bounds have their formulas."""

import pickle

import numpy as np
import pytest

import aniso
from inputs import close

G = np.random.default_rng(1).standard_normal((400, 6)) @ np.triu(np.ones((6, 6))) + 3
SIGMA = np.cov(G.T, ddof=0)
STEP = {"eta": 0.1, "batch": 20, "samples": 400}
SETTINGS = {"iso": {}, "diagonal": {}, "ec": {}, "srec": {"rank": 2},
            "fixed-prior": {**STEP, "sigma": 1}, "kronecker": {"rank": 2, "layers": [(2, 2), (2,)]}}


def test_each_shape_follows_the_gradients():
    def shaped(shape):
        c = aniso.Noise.fit(G, shape, 2, floor="population").cov()
        assert np.trace(c) == pytest.approx(2)
        return c

    def unit(a):
        return a / np.trace(a)

    close(unit(shaped("iso")), np.eye(6) / 6)
    close(unit(shaped("diagonal")**2), unit(np.diag(np.diag(SIGMA))))
    close(unit(shaped("ec")), unit(SIGMA))
    close(unit(shaped("srec") @ shaped("srec")), unit(SIGMA))


@pytest.mark.parametrize("shape", SETTINGS)
def test_draws_and_costs_are_of_one_covariance(shape):
    noise = pickle.loads(pickle.dumps(aniso.Noise.fit(G, shape, 2, **SETTINGS[shape])))
    axes = np.eye(6)
    inverse = (noise.cost(axes[:, None] + axes) - noise.cost(axes[:, None] - axes)) / 4
    c = np.linalg.inv(inverse)
    assert np.trace(c) == pytest.approx(2)
    assert noise.cost(G[0]) == pytest.approx(G[0] @ inverse @ G[0])
    draws = noise.sample(100_000, rng=2)
    close(draws.T @ draws / len(draws), c, 0.03)


def test_draws_take_a_size_and_a_generator():
    noise = aniso.Noise.fit(G.astype(np.float32))
    assert [noise.sample(size).shape for size in (None, 0, (2, 3))] == [(6,), (0, 6), (2, 3, 6)]
    assert (noise.sample(rng=5) == noise.sample(rng=np.random.default_rng(5))).all()
    assert (noise.sample() != noise.sample()).all()


def test_a_changed_rank_is_refused():
    noise = aniso.Noise.fit(G, "kronecker")
    noise.rank = 2000
    with pytest.raises(aniso.Error, match="not that of its fit"):
        noise.sample()


def test_kls_and_bounds():
    close(aniso.step_kl([[2, 4]], **STEP), np.array([[2, 4]]) * 0.01 / (2 * 20 * 400))
    close(aniso.generalization_bound([[1, 7], [0, 2]], 3), np.array([6, 3]))
    kls = aniso.cross_validate(G, 2, 0.1, 20)
    assert kls["iso"] == pytest.approx(aniso.step_kl(3 * np.trace(SIGMA), **STEP), rel=0.03)
    assert min(kls, key=kls.get) == "srec" and len(kls) == 4
    assert np.isfinite(aniso.cross_validate(G, 2, 0.1, 20, sigma=1, kl="prior")["fixed-prior"])
    gaps = G[300:] - G[:300].mean(0)
    cost = aniso.Noise.fit(G[:300], "srec", 2).cost(gaps).mean()
    judged = aniso.cross_validate(G[:300], 2, **STEP, sigma=1, held_out=G[300:])
    assert judged["srec"] == pytest.approx(aniso.step_kl(cost, **STEP)) and len(judged) == 5
    spread = 0.01 * 380 / (20 * 399) * np.trace(SIGMA)
    expected = -0.95 * 0.1 * np.sum(G.mean(0)**2) + (spread + 2) / 2
    assert aniso.descent_bound(G, 2, 0.1, 20, 1) == pytest.approx(expected)


def test_the_account_sums_steps():
    costs, account = np.array([1.0, 3.0]), aniso.Account(20, 400)
    each = aniso.poisson_step_kl(costs, **STEP)
    close(each, (0.1 / 400)**2 * costs / 2, 0.02)
    account.charge(costs, 0.1, steps=50)
    found = pickle.loads(pickle.dumps(account)).bounds(train_loss=0)
    assert found.gap == pytest.approx(np.sqrt(50 * each.mean() / 2)) and found.gap_error > 0
    assert found.risk == pytest.approx(-np.expm1(-account.kl), rel=1e-6)
    assert found.risk == aniso.invert_binary_kl(0, account.kl)
