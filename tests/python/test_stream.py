"""Streams and the estimator: blocks, shards and pickles give the result of one batch."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, strategies as st

import aniso
from inputs import close, generators, layouts, orders

cuts = st.lists(st.integers(1, 59), max_size=4, unique=True).map(sorted)


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


@given(generators, orders, cuts, layouts)
def test_shards_merge(rng, d, places, layout):
    x, w = rng.standard_normal((60, d)) + 50, rng.uniform(size=60)
    shards = zip(np.split(x, places), np.split(w, places))
    whole = sum((copied(aniso.Stream(layout(a), b)) for a, b in shards), copied(aniso.Stream()))
    assert whole.rows == 60
    close(whole.mean(), np.average(x, 0, w))
    close(whole.cov(), np.cov(x.T, aweights=w).reshape(d, d))


@given(generators, orders, cuts, st.sampled_from([None, "ledoit-wolf", "oas"]))
def test_partial_fits_and_merges_equal_a_fit(rng, d, places, shrinkage):
    x = rng.standard_normal((60, d)) * np.arange(1, d + 1)
    running, merged = aniso.Covariance(shrinkage), aniso.Covariance(shrinkage)
    for block in np.split(x.copy(), places):
        running = copied(running.partial_fit(block))
        merged.merge(aniso.Covariance(shrinkage).fit(block))
        block[:] = 0
    for estimator in running, merged:
        close(estimator.covariance_, aniso.cov(x, 0, shrink=shrinkage))
        close(estimator.location_, x.mean(0))
        close(estimator.precision_ @ estimator.covariance_, np.eye(d))
        assert (estimator.n_samples_seen_, estimator.n_features_in_) == (60, d)


def test_a_refused_block_changes_nothing():
    x = np.asfortranarray(np.random.default_rng(1).standard_normal((200_000, 3)))
    stream, estimator = aniso.Stream(x[:9]), aniso.Covariance().fit(x[:9])
    x[-1] = np.nan
    for add in stream.update, estimator.partial_fit:
        with pytest.raises(aniso.Error, match="row 199999"):
            add(x)
    close(stream.cov(), np.cov(x[:9].T))
    assert stream.rows == estimator.n_samples_seen_ == 9


def test_shrinkage_needs_all_the_rows():
    with pytest.raises(aniso.Error, match="without shrinkage"):
        aniso.Covariance("oas").fit(np.eye(3)).merge(aniso.Covariance().fit(np.eye(3)))


def test_a_damaged_pickle_is_refused():
    saved = aniso.Stream(np.eye(3)).__getstate__()
    saved["stored"][-1] *= 2
    with pytest.raises(aniso.Error, match="damaged"):
        aniso.Stream().__setstate__(saved)


def test_threads_may_share_a_stream():
    x, stream = np.random.default_rng(2).standard_normal((200, 50, 30)), aniso.Stream()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(stream.update, x))
    close(stream.cov(), np.cov(x.reshape(-1, 30).T))
