"""Tensors go in and come out, in a process that has loaded PyTorch's own BLAS."""

import numpy as np
import pytest
import torch

import aniso

X = torch.randn(3, 400, 100, generator=torch.Generator().manual_seed(1))


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
def test_tensors_come_back_as_doubles(dtype):
    x = X.to(dtype)
    c = aniso.cov(x)
    torch.testing.assert_close(c, torch.stack([item.double().T.cov() for item in x]))
    root = aniso.sqrt(c.mT)
    torch.testing.assert_close(root @ root, c)
    normal = [torch.distributions.MultivariateNormal(0 * c[0, 0], a) for a in (c, c[0])]
    expected = torch.distributions.kl_divergence(*normal)
    torch.testing.assert_close(aniso.kl(c, c[0].numpy()), expected)


def test_bfloat16_has_its_own_precision():
    assert aniso.inspect((X[0, :8, :3] @ X[0, :8, :3].T).bfloat16()).rank == 3


def test_a_gradient_is_never_dropped_in_silence():
    a = torch.eye(2, requires_grad=True)
    with pytest.raises(aniso.Error, match="requires a gradient"):
        aniso.sqrt(a)
    with torch.no_grad():
        assert np.array_equal(aniso.sqrt(a), np.eye(2))


def test_another_device_is_refused():
    with pytest.raises(aniso.Error, match="is on meta"):
        aniso.sqrt(torch.eye(2, device="meta"))
