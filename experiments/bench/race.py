"""Times one row: the contenders take turns, so a slow spell of the machine hits them all."""

import math
import statistics
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from commands import start_command
from contenders import FILES, PACKAGE, BenchError, Contender, LabRun, Setup, Worker, start_peers
from inputs import Stored, make_arrays, store
from rows import ANISO, AVX2, BOUNDED, EIGEN, EQUAL, FROM_PYTHON, PLAIN, PYTHON, Row

TURN_SECONDS, LONG_SECONDS = 0.03, 1.5
# A peer this much slower than the best once warm is not timed again.
HOPELESS = 2.5
FORCED_PATHS = {AVX2: "avx2", PLAIN: "plain"}


def is_of_kind(peer: str, kind: str) -> bool:
    return peer != EIGEN if kind == PYTHON else peer.startswith(kind)


@dataclass
class Result:
    row: Row
    peers: list[str]
    seconds: dict[str, list[float]] = field(default_factory=dict)
    gap: float = 0

    def median(self, name: str) -> float:
        return statistics.median(self.seconds[name])

    def best_peer(self, kind: str = "") -> str:
        full = [name for name in self.peers
                if is_of_kind(name, kind) and len(self.seconds[name]) == self.row.rounds]
        return min(full, key=self.median)

    def ratio(self, over: str, under: str) -> list[float]:
        """The quartiles, over the rounds, of one contender's time divided by another's."""
        ratios = [a / b for a, b in zip(self.seconds[over], self.seconds[under])]
        return statistics.quantiles(ratios, n=4, method="inclusive")


def enter_ours(setup: Setup, row: Row, stored: Stored) -> list[Contender]:
    if row.problem.work == "sgemm":
        return []
    if row.problem.work == "srec":
        return [LabRun(setup, row.problem.n, row.threads)]
    if row.problem.work == "optimiser":
        return list(start_peers(setup, [PACKAGE], stored, row.threads))
    if row.on_files:
        return [start_command(setup, stored)]
    bounded = replace(stored, problem=replace(row.problem, work=f"bounded-{row.problem.work}"))
    return [Worker(name, setup.workers[name], bounded if name == BOUNDED else stored, row.threads,
                   FORCED_PATHS.get(name, "best"))
            for name in (ANISO, *row.also) if name in setup.workers]


def enter_in_equal_units(setup: Setup, row: Row) -> Contender:
    problem = replace(row.problem, units="equal")
    stored = store(problem, make_arrays(problem, setup.data), setup.scratch / "equal")
    return Worker(EQUAL, setup.workers[ANISO], stored, row.threads)


def warm_up(contender: Contender) -> tuple[int, float]:
    """How many repeats fill a turn, and the seconds of one."""
    # A first call may load code, which only a short one shows.
    if (seconds := contender.time(1)) > LONG_SECONDS:
        return 1, seconds
    repeats = 1
    while (seconds := contender.time(repeats)) * repeats < TURN_SECONDS / 4:
        repeats *= 4
    return math.ceil(TURN_SECONDS / seconds), seconds


def hopeless(row: Row, seconds: dict[Contender, float]) -> set[Contender]:
    """Those that are far behind the best, also of each kind that a target names."""
    left = set(seconds)
    for kind in {"", *(target.kind for target in row.targets)}:
        rivals = {peer: time for peer, time in seconds.items() if is_of_kind(peer.name, kind)}
        limit = max(HOPELESS * min(rivals.values()), TURN_SECONDS)
        left -= {peer for peer, time in rivals.items() if time <= limit}
    return left


def check_answers(row: Row, contenders: list[Contender]) -> float:
    first, *others = contenders
    ours, worst = first.answer(), 0.0
    for other in others:
        gap = row.gap(ours, other.answer())
        if not gap <= row.tolerance:
            raise BenchError(f"{row.title}: {first.name} and {other.name} differ by {gap:.2g}, "
                             f"more than {row.tolerance:g}")
        worst = max(worst, gap)
    return worst


def race(setup: Setup, row: Row) -> Result:
    whole_run = row.problem.work == "srec"
    stored = store(row.problem, make_arrays(row.problem, setup.data), setup.scratch / "input")
    with ExitStack() as stack:
        contenders = enter_ours(setup, row, stored)
        for contender in contenders:
            stack.callback(contender.close)
        peers = [contender for contender in contenders if contender.name == EIGEN]
        libraries = [FILES] if row.on_files else setup.libraries
        for peer in start_peers(setup, libraries + [PACKAGE] * (FROM_PYTHON in row.also), stored,
                                row.threads):
            stack.callback(peer.close)
            contenders.append(peer)
            peers += [peer] if peer.name != FROM_PYTHON else []
        result = Result(row, [peer.name for peer in peers])
        turns = {c: (1, 0.0) if whole_run else warm_up(c) for c in contenders}
        if row.in_mixed_units:
            equal = enter_in_equal_units(setup, row)
            stack.callback(equal.close)
            turns[equal] = warm_up(equal)
        for slow in hopeless(row, {peer: turns[peer][1] for peer in peers}):
            result.seconds[slow.name] = [turns.pop(slow)[1]]
        for _ in range(row.rounds):
            for contender, (repeats, _) in turns.items():
                result.seconds.setdefault(contender.name, []).append(contender.time(repeats))
        result.gap = check_answers(row, contenders)
    return result
