"""What a library must offer to be timed, and the spellings that read the same in all of them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .case import Case, is_float

Array = Any
# Up to this many elements in a row, whole slices are worth combining element by element.
MOST_SLICES = 16


@dataclass(frozen=True)
class Spelling:
    """One way to write one or more ops. For several, `run` gives their results in order."""

    ops: str  # "mean+var"
    text: str
    run: Callable[[Array], Any]


class Library(ABC):
    """Made for one case. Raises ImportError or DeclinedError where it cannot serve."""

    name: str
    backends: tuple[str, ...]

    def __init__(self, case: Case, module: Any) -> None:
        self.case = case
        self.module = module

    @abstractmethod
    def dtype(self, name: str) -> Any: ...

    @abstractmethod
    def wrap(self, address: int, count: int, dtype: str) -> Array:
        """The harness's memory as a flat array."""

    @abstractmethod
    def ones(self, count: int, dtype: str) -> Array: ...

    @abstractmethod
    def strided(self, storage: Array) -> Array:
        """The case's view of a flat array that starts at its lowest element."""

    @abstractmethod
    def cast(self, array: Array, dtype: str) -> Array: ...

    @abstractmethod
    def store(self, result: Array, output: Array) -> None:
        """Copies in row-major order to a flat array whose elements are as wide."""

    @abstractmethod
    def spellings(self) -> Iterator[Spelling]: ...

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def capture(self, work: Callable[[], Any]) -> Callable[[], Any]:
        """On a GPU: a function that replays `work` from a graph, and gives the same arrays."""

    def rows(self, x: Array) -> Array:
        """With the reduced axes last, as one. That copies where no view can do it."""
        axes = self.case.axes
        moved = self.module.moveaxis(x, tuple(axes), tuple(range(-len(axes), 0)))
        return moved.reshape(*self.case.kept_shape, self.case.length)

    def indirect_spellings(self) -> Iterator[Spelling]:
        """The tricks by which users get round a library's slow reductions."""
        case, xp = self.case, self.module
        if is_float(case.dtype):
            ones = functools.cache(lambda: self.ones(case.length, case.dtype))
            yield Spelling("sum", "x @ ones", lambda x: self.rows(x) @ ones())
            yield Spelling("mean", "x @ ones / n", lambda x: self.rows(x) @ ones() / case.length)
        if not 1 < case.length <= MOST_SLICES:
            return

        def fold(combine: Any, x: Array) -> Array:
            rows = self.rows(x)
            result = combine(rows[..., 0], rows[..., 1])
            for i in range(2, case.length):
                combine(result, rows[..., i], out=result)
            return result

        yield Spelling("min", "minimum of slices", lambda x: fold(xp.minimum, x))
        yield Spelling("max", "maximum of slices", lambda x: fold(xp.maximum, x))
        if is_float(case.dtype):
            yield Spelling("sum", "sum of slices", lambda x: fold(xp.add, x))
            yield Spelling("mean", "sum of slices / n", lambda x: fold(xp.add, x) / case.length)
            yield Spelling("l2", "sqrt(sum of slices)", lambda x: xp.sqrt(fold(xp.add, x * x)))


class DeclinedError(Exception):
    """The reason for a skip."""
