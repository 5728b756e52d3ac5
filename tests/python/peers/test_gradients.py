"""The gradients of the root and the KL, against finite differences."""

import pytest
import torch
from torch.autograd import gradcheck

import aniso.torch

GENERATOR = torch.Generator().manual_seed(1)


def normal(*shape):
    return torch.randn(shape, dtype=torch.float64, generator=GENERATOR)


def leaves(*tensors):
    return [tensor.clone().requires_grad_() for tensor in tensors]


F, EYE = normal(2, 3, 6), torch.eye(3, dtype=torch.float64)
MATRICES = [F @ F.mT, EYE, EYE + 1]


@pytest.mark.parametrize("a", MATRICES)
def test_the_root(a):
    assert gradcheck(aniso.torch.sqrt, leaves(a))


@pytest.mark.parametrize("p", MATRICES)
def test_the_kl(p):
    assert gradcheck(aniso.torch.kl, leaves(p, EYE + 1, normal(3), normal(4, 1, 3)))
    assert gradcheck(aniso.torch.kl, leaves(EYE, p))


def test_a_singular_root_has_the_gradient_of_its_support():
    assert gradcheck(lambda f: aniso.torch.sqrt(f @ f.T), leaves(normal(4, 2)))


def test_floats_stay_floats():
    (a,) = leaves(4 * EYE.float())
    root = aniso.torch.sqrt(a)
    root.trace().backward()
    assert root.dtype == aniso.torch.kl(a, a).dtype == torch.float32
    torch.testing.assert_close(a.grad, EYE.float() / 4)


def test_refusals():
    with pytest.raises(aniso.Error, match="not symmetric"):
        aniso.torch.sqrt(torch.ones(2, 2).tril())
    (a,) = leaves(EYE)
    with pytest.raises(RuntimeError, match="no second derivatives"):
        torch.autograd.grad(aniso.torch.sqrt(a).sum(), a, create_graph=True)
