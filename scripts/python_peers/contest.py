"""Runs one case: each library's quickest spellings are checked and timed in turns, until each
library has a right one or has none left."""

import contextlib
import dataclasses
import gc
import multiprocessing
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from . import candidates
from .bridge import Call, Contest, Row, describe
from .candidates import Candidate
from .case import Case
from .library import DeclinedError, Library
from .numpy_like import Cupy, Numpy
from .pytorch import Torch

LIBRARIES: dict[str, type[Torch] | type[Cupy] | type[Numpy]] = {
    library.name: library for library in (Torch, Cupy, Numpy)
}
MODULES = ("cub", "rocprim")
# A round takes the spellings whose rough time is within this of the quickest one left. On a GPU
# that time includes Python's, which the trial leaves out.
MOST_IN_ROUND = 3
CLOSE_RATIO = 1.5
CLOSE_SECONDS = 50e-6
# On a GPU, past this the rough time settles the ranking, and a graph has nothing to save.
LONG_SECONDS = 2e-3
MOST_COMPILERS = 16  # each has the case's arrays on the device
BRIEF_SECONDS = 5e-3  # past this, the cost of calling is too small to measure
WRONG_OUTPUT = re.compile(r": (\w+)\[\d")  # as the check words it


@dataclass
class Team:
    """One library's progress."""

    library: Library
    waiting: list[Candidate]
    playing: list[Candidate] = field(default_factory=list)
    winner: Row | None = None
    rejected: list[Row] = field(default_factory=list)

    def begin_round(self) -> None:
        """A winner plays again, so that all the final rows were timed together."""
        if self.winner is None:
            best = self.waiting[0].seconds if self.waiting else 0
            rivals = self.waiting[: 1 if self._is_long(best) else MOST_IN_ROUND]
            limit = best * CLOSE_RATIO + CLOSE_SECONDS
            self.playing = [one for one in rivals if one.seconds <= limit]
            del self.waiting[: len(self.playing)]

    def forms(self, one: Candidate) -> tuple[bool, ...]:
        """Whether from a graph, for each way in which it is timed."""
        graph_too = self.library.can_capture() and not self._is_long(one.seconds)
        return (False, True) if graph_too else (False,)

    def _is_long(self, seconds: float) -> bool:
        return self.library.case.backend != "cpu" and seconds > LONG_SECONDS

    def end_round(self, outcomes: Sequence[tuple[Candidate, Row]]) -> None:
        right = [(one, row) for one, row in outcomes if row["status"] == "pass"]
        self.rejected += [row for _, row in outcomes if row["status"] != "pass"]
        for one, row in outcomes:
            if row["status"] == "fail" and (wrong := WRONG_OUTPUT.search(row["reason"])):
                self._forget(one, wrong[1])
        self.winner = None
        if right:
            best, self.winner = min(right, key=lambda pair: _median_ns(pair[1]))
            self.playing = [best]

    def _forget(self, failed: Candidate, op: str) -> None:
        """Every candidate that gets `op` the same way would be wrong too."""
        if culprit := failed.part_for(op):
            self.waiting = [one for one in self.waiting if one.part_for(op) is not culprit]


def _median_ns(row: Row) -> float:
    return float(row.get("time_ns", {}).get("median", 0))


def _open_library(case: Case, name: str) -> Library:
    if case.backend not in LIBRARIES[name].backends:
        raise DeclinedError(f"it does not run on {case.backend}")
    if case.has_custom_op:
        raise DeclinedError("a config's own op has no spelling")
    if case.reproducible:
        raise DeclinedError("it does not promise the same bits on every device")
    if case.overrides_types:
        raise DeclinedError("acc_dtype and out_dtype have no spelling")
    if not case.axes or 0 in case.shape or not case.rows:
        raise DeclinedError("there is nothing to reduce")
    return LIBRARIES[name](case)


def _compile_ahead(case: Case, name: str) -> None:
    """In a process of its own. A failure will recur, and be reported, with the case."""
    with contextlib.suppress(Exception):
        candidates.run_each(_open_library(dataclasses.replace(case, stream=0), name))


def _form_team(contest: Contest, case: Case, name: str) -> Team | None:
    try:
        library = _open_library(case, name)
        if case.segments:
            library.offsets = library.upload(contest.offsets(case))
        return Team(library, candidates.rank(library))
    except (DeclinedError, ImportError, MemoryError) as error:
        contest.report_absent(name, str(error))
    except Exception as error:
        contest.report_absent(name, describe(error), failed=True)
    return None


def _play_round(contest: Contest, case: Case, teams: list[Team]) -> list[Row]:
    """Gives the natives' rows."""
    for team in teams:
        team.begin_round()
    seats = [
        (team, one, graph) for team in teams for one in team.playing for graph in team.forms(one)
    ]
    entrants = [candidates.entrant(team.library, one, graph) for team, one, graph in seats]
    # Timed in the same turns, a twin that does next to nothing meets the same cold caches.
    twins = {
        seat: dataclasses.replace(entrants[seat], timed=_idle_call(team, one))
        for seat, (team, one, _) in enumerate(seats)
        if case.backend == "cpu" and one.seconds < BRIEF_SECONDS
    }
    rows = contest.trial([*entrants, *twins.values()])
    for seat, twin in zip(twins, rows[len(seats) :], strict=False):
        if "time_ns" in rows[seat] and "time_ns" in twin:
            _subtract_overhead(rows[seat], twin)
    for team in teams:
        pairs = zip(seats, rows, strict=False)
        team.end_round([(one, row) for (owner, one, _), row in pairs if owner is team])
    return rows[len(seats) + len(twins) :]


def _idle_call(team: Team, candidate: Candidate) -> Call:
    case = team.library.case
    shape = [min(length, 2) for length in case.shape]
    strides = [2 ** (len(shape) - 1 - axis) for axis in range(len(shape))]
    tiny = dataclasses.replace(
        case, shape=shape, strides=strides, k=min(case.k, 2), segments=case.segments and 1
    )
    return candidates.idle_call(LIBRARIES[team.library.name](tiny), candidate)


def _subtract_overhead(row: Row, twin: Row) -> None:
    """Takes off the twin's median, or else its quickest sample, unless only noise would be left."""
    time = row["time_ns"]
    estimates = twin["time_ns"]["median"], min(twin["time_ns"]["samples"])
    overhead_ns = next((one for one in estimates if one < 0.9 * min(time["samples"])), None)
    if overhead_ns is None:
        row["includes_python_overhead"] = True
        return
    row["overhead_ns"] = overhead_ns
    time["samples"] = [sample - overhead_ns for sample in time["samples"]]
    for statistic in ("median", "low", "high"):
        time[statistic] -= overhead_ns
    row["gb_per_s"] = row["bytes"] / time["median"]


def _final_row(team: Team) -> Row:
    row = team.winner or team.rejected.pop(0)
    if team.rejected:
        row["rejected"] = [{"plan": one["plan"], "reason": one["reason"]} for one in team.rejected]
    return row


class Script:
    """Without `names`, every peer that knows a case's backend; a module only beside `auto`."""

    def __init__(self, names: Sequence[str] | None, with_auto: bool) -> None:
        self.names = names
        self.natives: Sequence[str] = ["auto"] * with_auto + [
            name for name in names or () if name in MODULES
        ]
        self.with_modules = with_auto and not names

    def _libraries(self, case: Case) -> Sequence[str]:
        if self.names:
            return [name for name in self.names if name in LIBRARIES]
        usual = [name for name, one in LIBRARIES.items() if case.backend in one.backends]
        return usual or list(LIBRARIES)

    def prepare(self, cases: Sequence[Case]) -> None:
        jobs = [
            (case, name)
            for case in cases
            for name in self._libraries(case)
            if LIBRARIES[name].compiles_kernels and sys.modules.get(name)
        ]
        workers = min(len(jobs), len(os.sched_getaffinity(0)), MOST_COMPILERS)
        if workers > 1:
            with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
                for job in jobs:
                    pool.submit(_compile_ahead, *job)

    def handle(self, contest: Contest, case: Case) -> None:
        gc.collect()  # the last case's arrays and graphs
        formed = [_form_team(contest, case, name) for name in self._libraries(case)]
        teams = [team for team in formed if team]
        natives = _play_round(contest, case, teams)
        while any(team.waiting and not team.winner for team in teams):
            natives = _play_round(contest, case, teams)
        for row in natives + [_final_row(team) for team in teams]:
            contest.report(row)
