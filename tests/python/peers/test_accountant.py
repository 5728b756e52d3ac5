"""The accountant's bound has its value, and is refused where it would not be valid."""

import pickle

import pytest
import torch
from torch import nn
from torch.nn.utils import clip_grad_norm_
from torch.utils.data import Subset, TensorDataset

import aniso.torch
from aniso.torch import Accountant
from problems import LOSS, SPARE, TRAIN, examples, network, optimizer_of, train


def linear_run(batch, steps, **settings):
    """The loss w·x has the gradient x, whatever w is."""
    torch.manual_seed(1)
    model, loss = nn.Linear(5, 1, bias=False), lambda outputs, _: outputs.mean()
    optimizer = optimizer_of(model, "iso", loss, **settings)
    accountant, start = Accountant(optimizer, TRAIN, batch), model.weight.detach().clone()
    drawn = []
    for x, y in accountant.batches(steps):
        optimizer.zero_grad()
        loss(model(x), y).backward()
        optimizer.step()
        drawn.append(x)
    return accountant.bound(0.1), (model.weight.detach() - start)[0], drawn


def test_the_bound_of_a_linear_loss():
    bound, _, drawn = linear_run(40, 300, trace=1e-3)
    kl = 300 * aniso.poisson_step_kl(TRAIN[0].square().sum(1) * 5 / 1e-3, 0.1, 40, 400).mean()
    assert 0 < abs(bound.gap - (kl / 2)**0.5) < 3 * bound.standard_error < 0.1 * bound.gap
    assert bound.risk == aniso.invert_binary_kl(0.1, bound.kl) and "expectation" in str(bound)
    sizes = torch.tensor([float(len(x)) for x in drawn])
    assert (sizes.mean(), sizes.var()) == (pytest.approx(40, abs=1.5), pytest.approx(36, abs=10))


@pytest.mark.parametrize("batch", [1, 40])
def test_a_step_divides_by_the_expected_batch(batch):
    _, moved, drawn = linear_run(batch, 30, trace=1e-14)
    rows = torch.cat(drawn)
    real = rows[torch.isin(rows[:, 0], TRAIN[0][:, 0])]
    assert (len(real) < len(rows)) == (batch == 1)
    torch.testing.assert_close(moved, -0.1 / batch * real.sum(0))


def test_shaped_noise_bounds_better_and_dropout_is_allowed():
    def gap(shape):
        model = network(nn.Dropout(0.2))
        optimizer = optimizer_of(model, shape, means=100)
        accountant = Accountant(optimizer, list(zip(*TRAIN)), 100)
        train(model, optimizer, accountant.batches(60), lambda: accountant.bound())
        assert (model.eval()(SPARE[0]).argmax(1) != SPARE[1]).float().mean() < 0.3
        return accountant.bound().gap

    assert max(gap("srec"), gap("kronecker")) < gap("iso") < 1


class Centre(nn.Module):
    def forward(self, x):
        return x - x.mean(0) if self.training else x


WHOLE = TensorDataset(*examples(100, 3))
SIGNS = TRAIN[0].sign(), TRAIN[1]
PARTLY = [torch.cat([a[:1], b]) for a, b in zip(TRAIN, SPARE)]


@pytest.mark.parametrize("message, layers, data, settings", [
    ("400 of the examples that shape", (), TRAIN, {"spare": [a.clone() for a in TRAIN]}),
    ("1 of the examples that shape", (), TRAIN, {"spare": PARTLY}),
    ("10 of the examples", (), Subset(WHOLE, range(60)), {"spare": Subset(WHOLE, range(50, 99))}),
    ("50 of the examples", (), SIGNS, {"spare": [part[:50] for part in SIGNS]}),
    ("more than once", (), Subset(WHOLE, [0, 1, 1] * 9), {}),
    ("without a floor", (), TRAIN, {"floor": False}),
    ("'1' is a BatchNorm1d", (nn.BatchNorm1d(4),), TRAIN, {}),
    ("mixes the examples", (Centre(), nn.Dropout()), TRAIN, {}),
    ("not the mean", (), TRAIN, {"loss": nn.CrossEntropyLoss(reduction="sum")}),
    ("mixes|not the mean", (), TRAIN, {"loss": nn.CrossEntropyLoss(torch.tensor([1., 3, 9]))}),
])
def test_an_invalid_set_up_is_refused(message, layers, data, settings):
    with pytest.raises(aniso.Error, match=message):
        Accountant(optimizer_of(network(*layers), **settings), data, 20)


def test_inputs_that_repeat_by_chance_are_no_overlap():
    train_data, spare = ((x.sign(), y) for x, y in (TRAIN, SPARE))
    assert Accountant(optimizer_of(network(), spare=spare), train_data, 20).bound().gap == 0


def backward(model, x, y, factor=1):
    model.zero_grad()
    (factor * LOSS(model(x), y)).backward()


@pytest.mark.parametrize("message, body", [
    ("as it was drawn", lambda m, x, y: backward(m, *TRAIN)),
    ("as it was drawn", lambda m, x, y: backward(m, x.mul_(2), y)),
    ("not that of", lambda m, x, y: backward(m, x, y.flip(0))),
    ("not that of", lambda m, x, y: backward(m, x, y, 2)),
    ("not that of", lambda m, x, y: LOSS(m(x), y).backward()),
    ("as by clipping", lambda m, x, y: (backward(m, x, y), clip_grad_norm_(m.parameters(), 99))),
    ("0.bias was changed", lambda m, x, y: (backward(m, x, y), m[0].bias.data.add_(x.mean()))),
    ("0.weight was changed", lambda m, x, y: (backward(m, x, y), m[0].weight.detach().mul_(2))),
])
def test_an_invalid_step_is_refused(message, body):
    model = network()
    model[0].bias.requires_grad_(False)
    optimizer = optimizer_of(model)
    with pytest.raises(aniso.Error, match=message):
        for x, y in Accountant(optimizer, TRAIN, 20).batches(3):
            body(model, x, y)
            optimizer.step()


def test_weights_for_a_class_that_the_spare_examples_lack_are_refused():
    model, loss = network(), nn.CrossEntropyLoss(torch.tensor([1., 1, 9]))
    optimizer = optimizer_of(model, loss=loss, spare=(SPARE[0], SPARE[1] % 2))
    x, y = next(batches := Accountant(optimizer, TRAIN, 50).batches(1))
    loss(model(x), y).backward()
    with pytest.raises(aniso.Error, match="not the mean"):
        optimizer.step()
    batches.close()


def test_autocast_is_allowed_and_the_model_stays_clean():
    model = network()
    size, optimizer = len(pickle.dumps(model)), optimizer_of(model)
    accountant = Accountant(optimizer, [part.numpy() for part in TRAIN], 50)
    for x, y in accountant.batches(30):
        with torch.autocast("cpu"):
            loss = LOSS(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        assert len(pickle.dumps(model)) < 1.1 * size
    assert accountant.bound().steps == 30
    train(model, torch.optim.SGD(model.parameters(), 0.1), [TRAIN])
    with pytest.raises(aniso.Error, match="changed outside"):
        accountant.bound()


def test_batches_that_it_did_not_draw_are_refused():
    model = network()
    optimizer = optimizer_of(model)
    train(model, optimizer, [TRAIN])
    accountant = Accountant(optimizer, TRAIN, 20)
    with pytest.raises(aniso.Error, match="has taken 1 steps"):
        accountant.bound()
    with pytest.raises(aniso.Error, match="no batch from"):
        train(model, optimizer, [TRAIN])
    with pytest.raises(aniso.Error, match="no step was taken"):
        list(accountant.batches(2))
