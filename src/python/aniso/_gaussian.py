"""A Gaussian that is factored once, for draws, densities and whitening."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _divergence, _kernels as c
from ._native import Array, Error, Index, tolerance_of
from ._operand import Operand, Rounded, align, batch_of, places, square, vector
from ._refusal import refusal

BLOCK_CELLS, FEWEST_BLOCK_ROWS = 2**16, 256
# Where aniso/density.h keeps these in a fitted Gaussian.
RANK, LOG_DETERMINANT = 1, 2


class Gaussian:
    """N(mean, cov), for a mean (..., d), or None for zero, and a covariance (..., d, d).

    A singular covariance gives a Gaussian on its support, whose dimension is `rank`. Points x are
    (..., d), and their leading dimensions broadcast with the batch.
    """

    __module__ = "aniso"

    def __init__(self, mean: Any, cov: Any, *, tolerance: float | None = None) -> None:
        spread, limit = square(cov, "cov"), tolerance_of(tolerance)
        d = spread.values.shape[-1]
        centre = vector(np.zeros(d) if mean is None else mean, "mean")
        self._columns = align(spread, centre).coordinates("the Gaussian")
        self._batch, self._tolerance = batch_of(spread, centre), tolerance
        self._fits, precision = np.empty((*self._batch, c.gaussian_size(d))), spread.precision()
        for i in places(self._batch):
            if status := c.gaussian_fit(d, centre.item(i), spread.item(i), precision, limit,
                                        self._fits[i], None, c.factor_workspace(d)):
                raise refusal(status, i, spread, centre)
        self._mean, self._cov, self._bits = centre.values.copy(), spread.values.copy(), spread.bits

    def __reduce__(self) -> tuple[Any, ...]:
        """A fit's layout is private, so a pickle holds what was fitted."""
        return _restored, (self.mean, self.cov, self._bits, self._tolerance)

    @property
    def mean(self) -> Any:
        mean = self._mean.copy()
        return self._columns.table(mean) if mean.ndim == 1 else self._columns.plain(mean)

    @property
    def cov(self) -> Any:
        return self._columns.matrix(self._cov.copy())

    @property
    def rank(self) -> Any:
        return self._columns.plain(self._fits[..., RANK].astype(np.int64))

    @property
    def logdet(self) -> Any:
        """The logarithm of the product of the eigenvalues that are not zero."""
        return self._columns.plain(self._fits[..., LOG_DETERMINANT].copy())

    def _apply(self, kernel: Any, x: Operand, tail: Index) -> Array:
        """Gives each Gaussian of the batch its points, a block of rows at a time."""
        fits, d = Operand(self._fits, "the Gaussian", 1), x.values.shape[-1]
        batch, step = batch_of(x, fits), max(BLOCK_CELLS // max(d, 1), FEWEST_BLOCK_ROWS)
        points, result = np.broadcast_to(x.values, (*batch, d)), np.empty(batch + tail)
        for i in places(self._batch):
            own = (..., *(k if n > 1 else slice(None) for k, n in zip(i, self._batch)))
            shape = points[*own, :].shape[:-1]
            rows = points[*own, :].reshape(int(np.prod(shape)), d)
            found = (np.empty(shape + tail) if self._batch else result).reshape(len(rows), *tail)
            for start in range(0, len(rows), step):
                block = np.require(rows[start:start + step], float, ("C", "A"))
                if status := kernel(len(block), d, self._fits[i], block, found[start:start + step],
                                    c.gaussian_workspace(len(block), d)):
                    faulty = Operand(rows, x.name, 2)
                    faulty.labels, faulty.row_labels = x.labels, x.row_labels
                    raise refusal(status, (), faulty)
            if self._batch:
                result[*own, *(slice(None) for _ in tail)] = found.reshape(shape + tail)
        return result

    def _points(self, x: Any) -> Operand:
        given = Operand(x, "x", 2 if hasattr(x, "columns") else 1)
        is_table = given.core == 2
        align(self._columns.coordinates(), given)
        given.core, given.row_labels = 1, given.row_labels if is_table else None
        return given

    def sample(self, size: int | Sequence[int] | None = None, rng: Any = None) -> Any:
        """Draws of shape (*size, *batch, d). `rng` is a NumPy generator or a seed."""
        d, sizes = len(self._columns.values), () if size is None else np.broadcast_shapes(size)
        normals = np.random.default_rng(rng).standard_normal((*sizes, *self._batch, d))
        return self._columns.table(self._apply(c.gaussian_draw, Operand(normals, "draws", 1), (d,)))

    def logpdf(self, x: Any) -> Any:
        """The logarithm of the density, which is -inf off the support."""
        points = self._points(x)
        return points.for_rows(self._apply(c.gaussian_log_density, points, ()))

    def mahalanobis(self, x: Any) -> Any:
        """The distance from the mean, not squared, which is inf off the support."""
        points = self._points(x)
        return points.for_rows(self._apply(c.gaussian_mahalanobis, points, ()))

    def whiten(self, x: Any) -> Any:
        """The standard normals that `sample` maps to x. Those from `rank` on are zero.

        They are no longer the named coordinates, so a table keeps only its index.
        """
        points = self._points(x)
        white = self._apply(c.gaussian_whiten, points, points.values.shape[-1:])
        if points.row_labels is None or white.ndim != 2:
            return points.plain(white)
        return points.form.DataFrame(white, points.row_labels, copy=False)

    def kl(self, other: "Gaussian") -> Any:
        """KL(self‖other), in nats."""
        if not isinstance(other, Gaussian):
            raise Error(f"other is a {type(other).__name__}, and must be a Gaussian")
        return _divergence.kl(Rounded(self.cov, self._bits), Rounded(other.cov, other._bits),
                              self.mean, other.mean, tolerance=self._tolerance)


def _restored(mean: Any, cov: Any, bits: int, tolerance: float | None) -> Gaussian:
    return Gaussian(mean, Rounded(cov, bits), tolerance=tolerance)
