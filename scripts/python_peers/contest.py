"""Runs one case: each library's quickest spellings are checked and timed in turns, until each
library has a right one or has none left."""

import dataclasses
import gc
import re
from collections.abc import Callable, Sequence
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
# A round takes the spellings whose rough time is within this of the quickest one left. On a GPU
# that time includes Python's, which the trial leaves out.
MOST_IN_ROUND = 3
CLOSE_RATIO = 1.5
CLOSE_SECONDS = 50e-6
BRIEF_SECONDS = 5e-3  # past this, the cost of calling is too small to measure
WRONG_OUTPUT = re.compile(r"(\w+)\[\d+\] is ")  # as the check words it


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
            limit = self.waiting[0].seconds * CLOSE_RATIO + CLOSE_SECONDS if self.waiting else 0
            self.playing = [one for one in self.waiting[:MOST_IN_ROUND] if one.seconds <= limit]
            del self.waiting[: len(self.playing)]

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


def _form_team(contest: Contest, case: Case, name: str) -> Team | None:
    try:
        if case.backend not in LIBRARIES[name].backends:
            raise DeclinedError(f"it does not run on {case.backend}")
        if case.overrides_types:
            raise DeclinedError("acc_dtype and out_dtype have no spelling")
        if not case.axes or 0 in case.shape:
            raise DeclinedError("there is nothing to reduce")
        library = LIBRARIES[name](case)
        return Team(library, candidates.rank(library))
    except (DeclinedError, ImportError, MemoryError) as error:
        contest.report_absent(name, str(error))
    except Exception as error:
        contest.report_absent(name, describe(error), failed=True)
    return None


def _play_round(contest: Contest, case: Case, teams: list[Team], with_auto: bool) -> list[Row]:
    """Gives our own row, if asked for."""
    for team in teams:
        team.begin_round()
    forms = (False,) if case.backend == "cpu" else (False, True)
    seats = [(team, one, graph) for team in teams for one in team.playing for graph in forms]
    entrants = [candidates.entrant(team.library, one, graph) for team, one, graph in seats]
    # Timed in the same turns, a twin that does next to nothing meets the same cold caches.
    twins = {
        seat: dataclasses.replace(entrants[seat], timed=_idle_call(team, one))
        for seat, (team, one, _) in enumerate(seats)
        if case.backend == "cpu" and one.seconds < BRIEF_SECONDS
    }
    rows = contest.trial([*entrants, *twins.values()], with_auto)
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
    tiny = dataclasses.replace(case, shape=shape, strides=strides)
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


def handler(names: Sequence[str] | None, with_auto: bool) -> Callable[[Contest, Case], None]:
    """Without `names`, every library that knows the case's backend."""

    def handle(contest: Contest, case: Case) -> None:
        gc.collect()  # the last case's arrays and graphs
        usual = [name for name, one in LIBRARIES.items() if case.backend in one.backends]
        formed = [_form_team(contest, case, name) for name in names or usual or LIBRARIES]
        teams = [team for team in formed if team]
        ours = _play_round(contest, case, teams, with_auto)
        while any(team.waiting and not team.winner for team in teams):
            ours = _play_round(contest, case, teams, with_auto)
        for row in ours + [_final_row(team) for team in teams]:
            contest.report(row)

    return handle
