"""aniso.Covariance beside scikit-learn and Dask."""

import dask
import dask.array as da
import numpy as np
import pytest
from sklearn import covariance
from sklearn.utils.estimator_checks import parametrize_with_checks

import aniso

X = np.random.default_rng(1).standard_normal((900, 5)) * np.arange(1, 6) + 10
PEERS = {None: covariance.EmpiricalCovariance, "ledoit-wolf": covariance.LedoitWolf,
         "oas": covariance.OAS}


@parametrize_with_checks([aniso.Covariance(shrinkage) for shrinkage in PEERS])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("shrinkage", PEERS)
def test_it_agrees_with_scikit_learn(shrinkage):
    ours, theirs = aniso.Covariance(shrinkage).fit(X[:40]), PEERS[shrinkage]().fit(X[:40])
    for name in "location_", "covariance_", "precision_":
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    assert ours.mahalanobis(X) == pytest.approx(theirs.mahalanobis(X))
    assert ours.score(X) == pytest.approx(theirs.score(X))
    assert ours.shrinkage_ == pytest.approx(getattr(theirs, "shrinkage_", 0))


def test_dask_partitions_in_other_processes():
    parts = da.from_array(X, chunks=(250, -1)).to_delayed().ravel()
    fits = [dask.delayed(aniso.Covariance().fit)(part) for part in parts]
    whole = aniso.Covariance()
    for fit in dask.compute(*fits, scheduler="processes", num_workers=1):
        whole.merge(fit)
    assert whole.covariance_ == pytest.approx(np.cov(X.T, ddof=0), rel=1e-12)
