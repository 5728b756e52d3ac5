"""aniso.torch.SGLD adds the noise that the kernels define, and behaves as an optimizer should."""

import copy
import io

import numpy as np
import pytest
import torch
from torch import distributed, nn

import aniso.torch
from aniso.torch import _factors
from problems import LOSS, SPARE, TRAIN, flat, network, optimizer_of, train

SHAPES = ["iso", "ec", "srec", "kronecker"]


def covariance_of(factors):
    dense = factors.rows.T @ factors.rows + torch.eye(factors.rows.shape[1]) * factors.spread**2
    for _ in range(2):
        dense = _factors.turn(dense, factors.shapes, factors.turns, True).T.contiguous()
    return dense


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_the_noise_is_that_of_the_kernels(shape):
    generator, shapes = torch.Generator().manual_seed(1), [(4, 2, 3), (4,), (3, 4)]
    g = (torch.randn(90, 40, generator=generator) @ torch.randn(40, 40, generator=generator))
    g = g.double() + 1e-9
    centred = g - g.mean(0)
    if shape == "kronecker":
        ours = _factors.kronecker(shapes, centred, 6, 2)
        kernels = aniso.Noise.fit(g, shape, 2, 6, layers=shapes)
    else:
        ours = _factors.spectral(shapes, centred, aniso._noise.SHAPES[shape], 6, 2, True)
        kernels = aniso.Noise.fit(g, shape, 2, 6, floor="population")
    torch.testing.assert_close(ours.costs(g.clone()), kernels.cost(g))
    assert float(ours.costs(ours.draw(4000, generator)).mean()) == pytest.approx(40, rel=0.02)


@pytest.mark.parametrize("shape", SHAPES)
def test_steps_have_the_covariance_and_the_trace(shape):
    model = network()
    optimizer = optimizer_of(model, shape, trace=0.5, refresh=10**6)
    path = [flat(model)]
    for _ in range(3000):
        optimizer.step()
        path.append(flat(model))
    steps, c = torch.stack(path).diff(dim=0), covariance_of(optimizer.factors())
    assert float(c.trace()) == pytest.approx(0.5, rel=1e-4)
    whitened = steps.double() @ aniso.power(c, -0.5)
    assert (whitened.T @ whitened / len(steps) - torch.eye(len(c))).abs().max() < 0.12


def test_the_default_trace_follows_the_gradients_and_each_rate():
    model = network()
    single = []
    for x, y in zip(*SPARE):
        parts = torch.autograd.grad(LOSS(model(x[None]), y[None]), list(model.parameters()))
        single.append(torch.cat([part.flatten() for part in parts]))
    noise = aniso.torch.GradientNoise(model, LOSS, SPARE, "iso", scale=3, means=2000, group=2,
                                      refresh=10**6)
    groups = [{"params": model[0].parameters(), "lr": 0}, {"params": model[2].parameters()}]
    optimizer, squares = aniso.torch.SGLD(groups, 0.01, noise), 0
    for _ in range(1000):
        before = flat(model)
        optimizer.step()
        squares += (flat(model) - before)**2 / 1000
    level = 3 * 0.01**2 * float(torch.stack(single).var(0).sum()) / 20 / len(squares)
    assert not squares[:24].any() and float(squares[24:].mean()) == pytest.approx(level, rel=0.1)


def test_without_noise_it_is_sgd():
    def run(make):
        model = network()
        model[0].bias.requires_grad_(False)
        optimizer = make([{"params": model[0].parameters(), "weight_decay": 0.1},
                          {"params": model[2].parameters(), "lr": 0.3}])
        schedule = torch.optim.lr_scheduler.StepLR(optimizer, 2, 0.5)
        train(model, optimizer, [TRAIN] * 6, schedule.step)
        assert optimizer.step(lambda: 5) == 5
        return flat(model)

    torch.testing.assert_close(run(lambda groups: aniso.torch.SGLD(groups, 0.1, 0)),
                               run(lambda groups: torch.optim.SGD(groups, 0.1)))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_resumed_run_repeats_an_unbroken_one(shape):
    def start(seed):
        model = network()
        torch.manual_seed(seed)
        optimizer = optimizer_of(model, shape)
        schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.99)
        return model, optimizer, schedule, aniso.torch.Accountant(optimizer, TRAIN, 50)

    def go(run, last=20):
        train(*run[:2], run[3].batches(last - run[3].steps), run[2].step)

    whole, first, second, file = start(1), start(1), start(2), io.BytesIO()
    go(whole)
    go(first, 10)
    torch.save([part.state_dict() for part in first], file)
    file.seek(0)
    for part, saved in zip(second, torch.load(file, weights_only=True)):
        part.load_state_dict(saved)
    go(second)
    assert torch.equal(flat(whole[0]), flat(second[0])) and whole[3].bound() == second[3].bound()


def test_a_generator_sets_the_noise_and_a_copy_goes_on_alike():
    def started(seed):
        p = nn.Parameter(torch.zeros(9))
        return aniso.torch.SGLD([p], 1, 1, generator=torch.Generator().manual_seed(seed))

    optimizers = [started(1), started(1), copy.deepcopy(started(1)), started(2)]
    for optimizer in optimizers:
        optimizer.step()
    ends = [optimizer.param_groups[0]["params"][0].tolist() for optimizer in optimizers]
    assert ends[0] == ends[1] == ends[2] != ends[3]


def test_layers_that_vmap_cannot_run_keep_their_buffers():
    model = network(nn.BatchNorm1d(4))
    optimizer_of(model, "kronecker").step()
    assert not model[1].running_mean.any() and flat(model).isfinite().all()


def test_bad_settings_name_their_cause():
    model = network()
    for message, make in {
        "one of 'iso'": lambda: optimizer_of(model, "root"),
        "is a DataLoader": lambda: optimizer_of(model, spare=torch.utils.data.DataLoader([1, 2])),
        "300 inputs and 400": lambda: optimizer_of(model, spare=(SPARE[0], TRAIN[1])),
        "not finite": lambda: optimizer_of(model, spare=(SPARE[0] * np.nan, SPARE[1])).step(),
        "not those of": lambda: aniso.torch.SGLD(network().parameters(), 1,
                                                 optimizer_of(model).noise).step(),
        "not the state": lambda: optimizer_of(model).load_state_dict({}),
    }.items():
        with pytest.raises(aniso.Error, match=message):
            make()


def one_rank(rank, folder):
    distributed.init_process_group("gloo", f"file://{folder}/meeting", rank=rank, world_size=2)
    model = nn.parallel.DistributedDataParallel(network())
    torch.manual_seed(rank)
    optimizer = optimizer_of(model, "kronecker", spare=[part[rank::2] for part in SPARE])
    train(model, optimizer, [[part[rank::2] for part in TRAIN]] * 10)
    torch.save(flat(model), f"{folder}/{rank}")
    distributed.destroy_process_group()


def test_ranks_stay_equal(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(one_rank, (tmp_path,), 2)
    first, second = (torch.load(tmp_path / str(rank)) for rank in (0, 1))
    model = network()
    train(model, torch.optim.SGD(model.parameters(), 0.1), [TRAIN] * 10)
    assert torch.equal(first, second) and (first - flat(model)).norm() > 1e-2
