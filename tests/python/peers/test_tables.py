"""Labels are aligned and kept."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import aniso

RNG = np.random.default_rng(1)
A = pd.DataFrame(RNG.standard_normal((30, 3)) * [1, 2, 3], columns=list("xyz"))
B = pd.DataFrame(RNG.standard_normal((30, 3)) + [1, 2, 3], columns=list("xyz"))
P, Q, SHUFFLED = A.cov(), B.cov(), list("zxy")


def test_results_keep_their_labels():
    assert_frame_equal(aniso.cov(A), P)
    assert_series_equal(aniso.variances(A), A.var())
    root, error = aniso.sqrt(P, return_error=True)
    assert_frame_equal(root @ root, P)
    assert list(error.index) == list(aniso.spectrum(A).directions.columns) == list("xyz")
    noise = pickle.loads(pickle.dumps(aniso.Noise.fit(A)))
    assert list(noise.sample(2).columns) == list(noise.cov().index) == list("xyz")
    assert_series_equal(noise.cost(B[SHUFFLED][5:]), pd.Series(noise.cost(B.to_numpy()))[5:])


@pytest.mark.parametrize("function", [aniso.kl, aniso.distance])
def test_a_pair_is_aligned(function):
    expected = pytest.approx(function(P.values, Q.values, A.mean().values, B.mean().values))
    turned, mean = Q.loc[SHUFFLED, SHUFFLED], B.mean()[SHUFFLED]
    assert function(P, turned, A.mean(), B.mean()) == expected
    assert function(P.loc[SHUFFLED], Q, A.mean().to_frame(), mean.to_frame().T) == expected
    assert function(P, turned, A.mean().values, mean.values) == expected
    assert function(P, turned.values, A.mean(), mean) == expected
    bare = pd.DataFrame(Q.values)
    assert function(P.reset_index(drop=True), bare, A.mean(), B.mean()) == expected


def test_a_gaussian_aligns_its_points():
    ours = pickle.loads(pickle.dumps(aniso.Gaussian(A.mean()[SHUFFLED], P)))
    bare, points = aniso.Gaussian(A.mean().values, P.values), B[SHUFFLED][5:]
    assert_series_equal(ours.logpdf(points), pd.Series(bare.logpdf(B.values))[5:])
    assert_frame_equal(ours.whiten(points), pd.DataFrame(bare.whiten(B.values))[5:])
    assert ours.mahalanobis(points.iloc[0]) == pytest.approx(bare.mahalanobis(B.values[5]))
    assert list(ours.sample(2).columns) == list(ours.sample().index) == list("xyz")
    assert ours.kl(aniso.Gaussian(A.mean(), P.loc[SHUFFLED, SHUFFLED])) == 0


def test_numbered_columns_are_aligned_too():
    a = pd.DataFrame(A.values)
    assert aniso.kl(a.cov(), a[[2, 0, 1]].cov()) == pytest.approx(0, abs=1e-20)
    assert_frame_equal(aniso.Stream(a).update(a[[2, 0, 1]]).cov(0), a.cov(ddof=0))
    gaussian = aniso.Gaussian(a.mean(), a.cov())
    assert_series_equal(gaussian.logpdf(a[[2, 0, 1]]), gaussian.logpdf(a))


def test_features_and_weights_are_aligned():
    assert aniso.fid(A, B[SHUFFLED]) == pytest.approx(aniso.fid(A.values, B.values))
    w = pd.Series(RNG.uniform(size=30))
    assert_frame_equal(aniso.cov(A, weights=w[::-1]), aniso.cov(A, weights=w.values))
    both = aniso.Stream(A) + pickle.loads(pickle.dumps(aniso.Stream(B[SHUFFLED])))
    assert_frame_equal(both.cov(), pd.concat([A, B]).cov())
    estimator = aniso.Covariance("oas").fit(A).partial_fit(B[SHUFFLED])
    assert estimator.covariance_ == pytest.approx(aniso.cov(np.r_[A, B], shrink="oas"))
    assert list(estimator.feature_names_in_) == list("xyz")


def test_mixed_and_nullable_columns():
    table = pd.DataFrame({"n": pd.array([1, 2, 7], "Int64"), "b": [True, False, True],
                          "f": np.float32([0.1, 0.5, 0.2])})
    assert_frame_equal(aniso.cov(table), table.astype(float).cov())


@pytest.mark.parametrize("message, call", [
    ("only one has 'w'", lambda: aniso.kl(P, aniso.cov(B.rename(columns={"z": "w"})))),
    ("a label repeats", lambda: aniso.fid(A[list("xxy")], B[list("xyx")])),
    ("the rows of a and its columns", lambda: aniso.sqrt(P.rename(index={"x": "w"}))),
    ("column 'name' is", lambda: aniso.cov(A.assign(name="a"))),
    ("column 'day' is", lambda: aniso.cov(A.assign(day=pd.Timestamp(0)))),
    ("row 4, column 'y'", lambda: aniso.cov(A.assign(y=A.y.drop(4)).convert_dtypes())),
    ("no double holds", lambda: aniso.cov(A.assign(t=2**60 + np.arange(30)))),
    ("must be a vector", lambda: aniso.kl(P, Q, P)),
])
def test_refusals_name_the_label(message, call):
    with pytest.raises(aniso.Error, match=message):
        call()
