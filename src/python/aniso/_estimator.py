"""A covariance estimator with scikit-learn's conventions, which also works without it."""

from typing import Any

import numpy as np

from ._covariance import SHRINKAGES, shrunk
from ._gaussian import Gaussian
from ._matrix import power
from ._native import Error, choice
from ._operand import Operand, align, is_named
from ._samples import weights_of
from ._stream import Stream

try:
    from sklearn.base import BaseEstimator
    from sklearn.exceptions import NotFittedError
except ImportError:
    BaseEstimator, NotFittedError = object, Error


def _samples(x: Any) -> Operand:
    """scikit-learn's checks ask for these wordings, and take arrays of objects as numbers."""
    if hasattr(x, "nnz"):
        raise TypeError("X is sparse: pass X.toarray()")
    if not any(hasattr(x, sign) for sign in ("iloc", "detach", "mask")):
        x = np.asarray(x)
        if x.dtype.kind == "c":
            raise Error("Complex data not supported")
        x = x.astype(float) if x.dtype == object else x
    if np.ndim(x) != 2:
        raise Error(f"X has shape {np.shape(x)}. Reshape your data to one sample a row")
    if 0 in x.shape:
        missing = "feature(s)" if len(x) else "sample(s)"
        raise Error(f"X has 0 {missing} (shape={tuple(x.shape)}) while a minimum of 1 is required.")
    return Operand(x, "X", 2)


class Covariance(BaseEstimator):  # type: ignore[misc]
    """The mean and covariance of samples, with divisor n as in scikit-learn.

    `shrinkage` is None, "ledoit-wolf" or "oas". Without it the state is O(d²). With it the rows
    are kept, as the intensity needs them all.

    A fit sets `location_`, `covariance_`, `shrinkage_`, `n_samples_seen_`, `n_features_in_` and,
    for named columns, `feature_names_in_`. `precision_` is the pseudo-inverse.
    """

    __module__ = "aniso"

    def __init__(self, shrinkage: str | None = None) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "Covariance":
        return self._become(*self._summary(X, sample_weight))

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "Covariance":
        """Adds rows, with the same result as one fit to them all."""
        if not hasattr(self, "_stream"):
            return self.fit(X, y, sample_weight)
        return self._add(*self._summary(X, sample_weight))

    def merge(self, other: "Covariance") -> "Covariance":
        """Adds the rows that another estimator has seen."""
        if not hasattr(other, "_stream"):
            return self
        add = self._add if hasattr(self, "_stream") else self._become
        return add(other._stream, other._blocks)

    def _summary(self, x: Any, weights: Any) -> tuple[Stream, list[Any]]:
        samples = _samples(x)
        w = weights_of(weights, samples)
        weights = np.ones(len(samples.values)) if w is None else w.values
        table = samples.values if samples.labels is None else samples.table(samples.values)
        stream = Stream(table, w and w.values)
        return stream, [] if self.shrinkage is None else [(table.copy(), weights.copy())]

    def _add(self, stream: Stream, blocks: list[Any]) -> "Covariance":
        self._check_width(len(stream._columns.values))
        return self._become(self._stream + stream, self._blocks + blocks)

    def _check_width(self, d: int) -> None:
        if d != self.n_features_in_:
            raise Error(f"X has {d} features, but Covariance is expecting {self.n_features_in_} "
                        "features as input")

    def _become(self, stream: Stream, blocks: list[Any]) -> "Covariance":
        """Changes nothing unless everything can be computed."""
        location, columns = np.array(stream.mean()), stream._columns
        if self.shrinkage is None:
            covariance, intensity = np.array(stream.cov(0)), 0.0
        else:
            choice(self.shrinkage, "shrinkage", SHRINKAGES)
            tables = [Operand(table, "X", 2) for table, _ in blocks]
            if sum(len(table.values) for table in tables) != stream.rows:
                raise Error("some rows were fitted without shrinkage, which needs them all")
            align(columns.coordinates(), *tables)
            rows = Operand(np.concatenate([table.values for table in tables]), "X", 2)
            weights = weights_of(np.concatenate([w for _, w in blocks]), rows)
            covariance, found = shrunk(rows, weights, self.shrinkage)
            intensity = float(found)
        self._stream, self._blocks = stream, blocks
        self.location_, self.covariance_, self.shrinkage_ = location, covariance, intensity
        self.n_samples_seen_, self.n_features_in_ = stream.rows, len(location)
        self.__dict__.pop("feature_names_in_", None)
        if is_named(columns.labels) and all(isinstance(name, str) for name in columns.labels):
            self.feature_names_in_ = np.asarray(columns.labels, object)
        return self

    @property
    def precision_(self) -> Any:
        return power(self.covariance_, -1)

    def _gaussian(self, x: Any) -> tuple[Gaussian, Any]:
        if not hasattr(self, "_stream"):
            raise NotFittedError("this Covariance has not been fitted yet")
        samples, columns = _samples(x), self._stream._columns
        self._check_width(samples.values.shape[1])
        align(columns.coordinates(), samples)
        return Gaussian(self.location_, self.covariance_), samples.values

    def mahalanobis(self, X: Any) -> Any:
        """Each row's distance from the mean, squared as in scikit-learn."""
        gaussian, rows = self._gaussian(X)
        return gaussian.mahalanobis(rows) ** 2

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the rows."""
        gaussian, rows = self._gaussian(X)
        return float(gaussian.logpdf(rows).mean())
