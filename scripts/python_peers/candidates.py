"""Finds a library's ways to do all of a case's ops, fastest first, and readies them for a trial."""

import contextlib
import dataclasses
import functools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from . import segments
from .bridge import Call, Entrant, describe
from .case import bytes_of, is_float
from .library import Array, DeclinedError, Library, Spelling

MOST_CANDIDATES = 200
PILOT_RUNS = 5
PILOT_SECONDS = 0.05


@dataclass(frozen=True)
class Candidate:
    """Spellings that together give each op once."""

    parts: tuple[Spelling, ...]
    seconds: float  # a rough time, for ranking

    @property
    def text(self) -> str:
        return "; ".join(part.text for part in self.parts)

    def part_for(self, op: str) -> Spelling | None:
        return next((part for part in self.parts if op in part.ops.split("+")), None)


def _converter(library: Library, part: Spelling, x: Array) -> Callable[[Array], Sequence[Array]]:
    """Runs `part`, giving a result for each op. A conversion that it needs is part of its time."""
    wanted = [library.case.results[op] for op in part.ops.split("+")]
    run = part.run
    results = run if len(wanted) > 1 else lambda x: (run(x),)

    def fits(result: Array, dtype: str) -> bool:
        if is_float(dtype) or dtype == "bool":
            return bool(getattr(result, "dtype", None) == library.dtype(dtype))
        return getattr(result, "itemsize", 0) == bytes_of(dtype)  # signs differ, bits do not

    if all(map(fits, results(x), wanted)):
        return results
    return lambda x: list(map(library.cast, results(x), wanted))


def _pilot(library: Library, part: Spelling, x: Array) -> Candidate:
    part = dataclasses.replace(part, run=_converter(library, part, x))
    best, spent = math.inf, 0.0
    for _ in range(PILOT_RUNS):
        library.wait()
        began = time.perf_counter()
        part.run(x)
        library.wait()
        seconds = time.perf_counter() - began
        best, spent = min(best, seconds), spent + seconds
        if spent > PILOT_SECONDS:
            break
    return Candidate((part,), best)


def _spellings(library: Library) -> Iterator[Spelling]:
    """Those that give nothing but ops of the case."""
    case = library.case
    offered = library.spellings() if case.segments is None else segments.spellings(library)
    return (part for part in offered if set(part.ops.split("+")) <= case.results.keys())


def run_each(library: Library) -> None:
    """Has the library compile the kernels that ranking will use."""
    x = library.sample()
    for part in _spellings(library):
        with contextlib.suppress(Exception):
            _converter(library, part, x)(x)
    library.wait()


def rank(library: Library) -> list[Candidate]:
    case = library.case
    x = library.sample()
    pieces: list[tuple[frozenset[str], Candidate]] = []
    refusals: dict[str, str] = {}
    for part in _spellings(library):
        try:
            pieces.append((frozenset(part.ops.split("+")), _pilot(library, part, x)))
        except Exception as error:  # each library has its own for an unsupported type
            refusals.setdefault(part.ops, describe(error))

    @functools.cache
    def covers(wanted: frozenset[str]) -> list[Candidate]:
        if not wanted:
            return [Candidate((), 0)]
        found = [
            Candidate(piece.parts + rest.parts, piece.seconds + rest.seconds)
            for ops, piece in pieces
            if min(wanted) in ops and ops <= wanted
            for rest in covers(wanted - ops)
        ]
        return sorted(found, key=lambda candidate: candidate.seconds)[:MOST_CANDIDATES]

    ranked = covers(frozenset(case.results))
    if not ranked:
        missing = next(op for op in case.results if not covers(frozenset([op])))
        raise DeclinedError(f"{missing}: {refusals.get(missing, 'there is no spelling')}")
    return ranked


def _work(candidate: Candidate, x: Array) -> Callable[[], Sequence[Array]]:
    """Gives the results in the order of the parts."""
    runs = [part.run for part in candidate.parts]
    if len(runs) == 1:
        return functools.partial(runs[0], x)
    return lambda: [result for run in runs for result in run(x)]


def entrant(library: Library, candidate: Candidate, graph: bool) -> Entrant:
    case = library.case
    ops = [op for part in candidate.parts for op in part.ops.split("+")]

    @functools.cache
    def work_on(first: int) -> Callable[[], Sequence[Array]]:
        lowest = first - case.offset * bytes_of(case.dtype)
        work = _work(candidate, library.strided(library.wrap(lowest, case.span, case.dtype)))
        return library.capture(work) if graph else work

    def checked(first: int, outputs: Any) -> None:
        results = dict(zip(ops, work_on(first)(), strict=True))
        for slot, (op, dtype) in enumerate(case.results.items()):
            library.store(results[op], library.wrap(outputs[slot], case.result_count(op), dtype))

    def take_offsets(address: int) -> None:
        library.offsets = library.wrap(address, case.rows + 1, "i64")

    plan = f"{library.module.__version__}: {candidate.text}{', in a graph' if graph else ''}"
    return Entrant(
        library.name, f"{library.name} {plan}", checked, lambda x, _: work_on(x)(), take_offsets
    )


def idle_call(library: Library, candidate: Candidate) -> Call:
    """The same spelling with next to nothing to do, so that its time is the cost of calling it.
    `library` is for a tiny case."""
    x = library.sample()
    offered = {(part.ops, part.text): part for part in _spellings(library)}
    # A spelling for large inputs alone has no twin, and keeps its overhead.
    twins = [twin for part in candidate.parts if (twin := offered.get((part.ops, part.text)))]
    work = _work(Candidate(tuple(_pilot(library, twin, x).parts[0] for twin in twins), 0), x)
    return lambda _first, _outputs: work()
