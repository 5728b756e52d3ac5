"""Verified kernels for covariances, matrix roots, Gaussians and the noise of SGLD.

Lists, arrays, CPU tensors and DataFrames go in, with any leading batch dimensions. Results are
doubles in the form of the input. A refusal raises `aniso.Error`, which is a ValueError.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import _kernels
from ._bounds import (Account, Bounds, cross_validate, descent_bound, generalization_bound,
                      invert_binary_kl, poisson_step_kl, step_kl)
from ._covariance import Spectrum, cov, spectrum, total_variance, variances
from ._divergence import distance, fid, kl, kl_diagonal, kl_low_rank
from ._gaussian import Gaussian
from ._matrix import (Finding, cholesky, correlation, inspect, least_eigenvalue, logdet,
                      nearest_semidefinite, power, scale, sqrt)
from ._native import Error, backend, set_threads
from ._noise import Noise
from ._stream import Stream

__version__: str = _kernels.version()
__all__ = [
    "Account", "Bounds", "Covariance", "Error", "Finding", "Gaussian", "Noise", "Spectrum",
    "Stream", "backend", "cholesky", "correlation", "cov", "cross_validate", "descent_bound",
    "distance", "fid", "generalization_bound", "inspect", "invert_binary_kl", "kl", "kl_diagonal",
    "kl_low_rank", "least_eigenvalue", "logdet", "nearest_semidefinite", "poisson_step_kl", "power",
    "scale", "set_threads", "spectrum", "sqrt", "step_kl", "total_variance", "variances",
]

if TYPE_CHECKING:
    from ._estimator import Covariance
else:
    def __getattr__(name: str) -> Any:
        """scikit-learn and PyTorch take seconds to import, so each waits for its first use."""
        if name == "Covariance":
            return importlib.import_module("._estimator", __name__).Covariance
        if name == "torch":
            return importlib.import_module(".torch", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
