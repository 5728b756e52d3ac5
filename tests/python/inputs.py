"""Seeded inputs, and the ways in which an array can lie in memory."""

import numpy as np
from hypothesis import strategies as st

generators = st.integers(0, 2**32).map(np.random.default_rng)
orders = st.integers(1, 20)
batches = st.lists(st.integers(0, 3), max_size=2).map(tuple)


def definite(rng, d, batch=()):
    factor = rng.standard_normal((*batch, d, 2 * d + 2))
    return factor @ np.swapaxes(factor, -1, -2) / d


def padded(a):
    return np.concatenate([a, np.full_like(a, np.nan)], -1)[..., :a.shape[-1]]


def unaligned(a):
    return np.frombuffer(b" " + a.tobytes(), a.dtype, offset=1).reshape(a.shape)


LAYOUTS = [np.ascontiguousarray, np.asfortranarray, padded, unaligned,
           lambda a: np.flip(np.flip(a).copy()), lambda a: np.repeat(a, 2, -1)[..., ::2],
           lambda a: a.astype(a.dtype.newbyteorder())]
layouts = st.sampled_from(LAYOUTS)


def close(actual, expected, tolerance=1e-11):
    assert np.shape(actual) == np.shape(expected)
    size = np.max(np.abs(expected), initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * size)
