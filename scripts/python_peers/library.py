"""What a library must offer to be timed, and the spellings that read the same in all of them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .case import Case, is_float

Array = Any
# Reduces each segment by "sum", "prod", "min" or "max". An empty one gives 0, 1 or anything.
Fold = Callable[[Array, str], Array]
# Up to this many elements in a row, whole slices are worth combining element by element.
MOST_SLICES = 16
# Past this many, sorting whole rows cannot rival a selection.
MOST_SORTED = 4096


@dataclass(frozen=True)
class Spelling:
    """One way to write one or more ops. For several, `run` gives their results in order."""

    ops: str  # "mean+var"
    text: str
    run: Callable[[Array], Any]


def values_and_indices(text: str, both: Callable[[Array], Any]) -> Iterator[Spelling]:
    yield Spelling("topk+argtopk", text, both)
    yield Spelling("topk", text, lambda x: both(x)[0])
    yield Spelling("argtopk", text, lambda x: both(x)[1])


class Library(ABC):
    """Made for one case. Raises ImportError or DeclinedError where it cannot serve."""

    name: str
    backends: tuple[str, ...]
    compiles_kernels = False  # on first use, into a cache that processes share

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
    def positions(self, count: int) -> Array:
        """0, 1, 2... as i64."""

    @abstractmethod
    def upload(self, integers: Any) -> Array:
        """A host buffer of i64, on the device."""

    @abstractmethod
    def strided(self, storage: Array) -> Array:
        """The case's view of a flat array that starts at its lowest element."""

    @abstractmethod
    def cast(self, array: Array, dtype: str) -> Array: ...

    @abstractmethod
    def store(self, result: Array, output: Array) -> None:
        """Copies in row-major order to a flat array whose elements are as wide."""

    @abstractmethod
    def spellings(self) -> Iterator[Spelling]:
        """For a case without segments."""

    @abstractmethod
    def folds(self) -> dict[str, Fold]:
        """The library's own ways to reduce the segments that `offsets` gives."""

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def capture(self, work: Callable[[], Any]) -> Callable[[], Any]:
        """On a GPU: a function that replays `work` from a graph, and gives the same arrays."""

    def can_capture(self) -> bool:
        return self.case.backend != "cpu"

    @functools.cached_property
    def offsets(self) -> Array:
        """Of segments of equal length, until it is assigned to."""
        return self.positions(self.case.rows + 1) * self.case.length // self.case.rows

    def sample(self) -> Array:
        """An input for a pilot. The time of a selection depends on its values."""
        case = self.case
        if not case.selects:
            return self.strided(self.ones(case.span, case.dtype))
        scattered = self.positions(case.span) * 2654435761 % 30011
        return self.strided(self.cast(scattered, case.dtype))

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
