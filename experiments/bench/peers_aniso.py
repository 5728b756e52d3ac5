"""aniso's own Python package, timed as the peers are. peers.py says what the functions return."""

import torch

import aniso.torch
from inputs import Array, Methods, Problem, Works
from peers_optimiser import RATE, Training
from rows import ANISO, FROM_PYTHON

VERSIONS = f"aniso {aniso.__version__}"


def covariance(_: Problem, x: Array) -> Methods:
    return {FROM_PYTHON: lambda: aniso.cov(x)}


def root(_: Problem, a: Array) -> Methods:
    return {FROM_PYTHON: lambda: aniso.sqrt(a)}


def kl(_: Problem, mean_p: Array, cov_p: Array, mean_q: Array, cov_q: Array) -> Methods:
    return {FROM_PYTHON: lambda: aniso.kl(cov_p, cov_q, mean_p, mean_q)}


def optimiser(problem: Problem, images: Array, labels: Array) -> Methods:
    training = Training(problem, images, labels)
    noise = aniso.torch.GradientNoise(training.model, torch.nn.functional.cross_entropy,
                                      training.data, refresh=problem.n)
    sgld = aniso.torch.SGLD(training.weights, RATE, noise)
    return {ANISO: lambda: training.run(lambda _: sgld.step())}


def limit_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    aniso.set_threads(threads)


WORKS: Works = {"covariance": covariance, "root": root, "kl": kl, "optimiser": optimiser}
