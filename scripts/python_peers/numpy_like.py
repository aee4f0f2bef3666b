"""NumPy, and CuPy, which spells its reductions the same way."""

import ctypes
import importlib
import string
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from .case import DTYPE_NAMES, Case, bytes_of, is_float
from .library import MOST_SORTED, Array, DeclinedError, Fold, Library, Spelling, values_and_indices
from .segments import owners


class NumpyLike(Library):
    def __init__(self, case: Case) -> None:
        super().__init__(case, importlib.import_module(self.name))
        self.dtype(case.dtype)
        warnings.simplefilter("ignore", RuntimeWarning)  # the oracle judges overflow and NaN

    def dtype(self, name: str) -> Any:
        if name != "bf16":
            return self.module.dtype(DTYPE_NAMES[name])
        try:
            return self.module.dtype(importlib.import_module("ml_dtypes").bfloat16)
        except ImportError:
            raise DeclinedError("bf16 needs the ml_dtypes package") from None

    def ones(self, count: int, dtype: str) -> Array:
        return self.module.ones(count, self.dtype(dtype))

    def positions(self, count: int) -> Array:
        return self.module.arange(count, dtype=self.dtype("i64"))

    def upload(self, integers: Any) -> Array:
        return self.module.asarray(integers, self.dtype("i64"))

    def strided(self, storage: Array) -> Array:
        strides = tuple(stride * storage.itemsize for stride in self.case.strides)
        as_strided = self.module.lib.stride_tricks.as_strided
        return as_strided(storage[self.case.offset :], tuple(self.case.shape), strides)

    def cast(self, array: Array, dtype: str) -> Array:
        return self.module.asarray(array, self.dtype(dtype))

    def store(self, result: Array, output: Array) -> None:
        self.module.copyto(output, self.module.ravel(result), casting="unsafe")

    def spellings(self) -> Iterator[Spelling]:
        yield from self._selections()
        yield from self._largest()
        yield from self.indirect_spellings()
        dtype = self.case.dtype
        if not is_float(dtype):
            total = "u64" if dtype.startswith("u") else "i64"
            yield from self._totals(total)
            yield from self._statistics("f64")
            return
        wider = {"f16": ["f32"], "bf16": ["f32"], "f32": ["f64"]}.get(dtype, [])
        for accumulator in [dtype, *wider]:
            yield from self._totals(accumulator)
            yield from self._statistics(accumulator)

    def _ufunc(self, kind: str) -> Any:
        names = {"sum": "add", "prod": "multiply", "min": "minimum", "max": "maximum"}
        return getattr(self.module, names[kind])

    def folds(self) -> dict[str, Fold]:
        xp = self.module

        def scatter(values: Array, kind: str) -> Array:
            results = xp.full(self.case.rows + 2, kind == "prod", values.dtype)
            if kind in ("min", "max"):  # from each segment's first element
                results[1:-1] = values[xp.minimum(self.offsets[:-1], len(values) - 1)]
            self._ufunc(kind).at(results, owners(self), values)
            return results[1:-1]

        return {"searchsorted, ufunc.at": scatter}

    def _largest(self) -> Iterator[Spelling]:
        xp, k, length = self.module, self.case.k, self.case.length

        def reverse(x: Array) -> Array:
            return -x if is_float(self.case.dtype) else ~x

        # CuPy has a quick partition only for the least few, and NumPy gains nothing by reversing.
        ends: dict[str, Callable[[Any, Array], Array]] = {
            "": lambda partition, rows: partition(rows, length - k)[..., -k:],
            " in reverse": lambda partition, rows: partition(reverse(rows), k - 1)[..., :k],
        }

        def values(end: Any, x: Array) -> Array:
            largest = end(xp.partition, self.rows(x))
            return xp.sort(largest if end is ends[""] else reverse(largest))[..., ::-1]

        def both(end: Any, x: Array) -> tuple[Array, Array]:
            rows = self.rows(x)
            indices = end(xp.argpartition, rows)
            largest = xp.take_along_axis(rows, indices, -1)
            order = xp.argsort(reverse(largest))
            return xp.take_along_axis(largest, order, -1), xp.take_along_axis(indices, order, -1)

        def by_argsort(x: Array) -> tuple[Array, Array]:
            rows = self.rows(x)
            indices = xp.argsort(reverse(rows))[..., :k]
            return xp.take_along_axis(rows, indices, -1), indices

        for text, end in ends.items():
            yield Spelling("topk", f"partition{text}, sort", partial(values, end))
            yield from values_and_indices(f"argpartition{text}, argsort", partial(both, end))
        if length <= MOST_SORTED:
            yield Spelling("topk", "sort", lambda x: xp.sort(self.rows(x))[..., ::-1][..., :k])
            yield from values_and_indices("argsort", by_argsort)

    def _selections(self) -> Iterator[Spelling]:
        xp, axes = self.module, tuple(self.case.axes)
        axis = axes if self.case.kept else None  # whole arrays have faster paths

        def position(x: Array, name: str) -> Array:
            if axis is None or len(axis) == 1:
                return getattr(x, name)(axis and axis[0])
            return getattr(self.rows(x), name)(-1)

        def best_and_position(x: Array, name: str) -> tuple[Array, Array]:
            rows = self.rows(x)
            index = getattr(rows, name)(-1, keepdims=True)
            return xp.take_along_axis(rows, index, -1), index

        def absmax(x: Array) -> Array:
            if self.case.dtype.startswith("i"):  # abs wraps the lowest value, to the right bits
                return xp.abs(x).view(self.dtype(self.case.results["absmax"])).max(axis)
            return xp.abs(x).max(axis)

        yield Spelling("min", "min", lambda x: x.min(axis))
        yield Spelling("max", "max", lambda x: x.max(axis))
        yield Spelling("argmin", "argmin", lambda x: position(x, "argmin"))
        yield Spelling("argmax", "argmax", lambda x: position(x, "argmax"))
        yield Spelling("min+argmin", "argmin, take", lambda x: best_and_position(x, "argmin"))
        yield Spelling("max+argmax", "argmax, take", lambda x: best_and_position(x, "argmax"))
        yield Spelling("absmax", "abs, max", absmax)
        if is_float(self.case.dtype):
            yield Spelling(
                "absmax", "max, -min", lambda x: xp.abs(xp.maximum(x.max(axis), -x.min(axis)))
            )
        yield Spelling("any", "any", lambda x: x.any(axis))
        yield Spelling("all", "all", lambda x: x.all(axis))
        yield Spelling("count_nonzero", "count_nonzero", lambda x: xp.count_nonzero(x, axis))
        if self.case.dtype == "bool":
            yield Spelling("count_nonzero", "sum", lambda x: x.sum(axis))
        yield from self._counts()

    def _counts(self) -> Iterator[Spelling]:
        """NumPy counts quickly only over a whole array."""
        xp, case = self.module, self.case
        if self.backends == ("cpu",) and case.length > 4096 and case.rows > 1:

            def each_row(x: Array) -> Array:
                return xp.array([xp.count_nonzero(r) for r in self.rows(x).reshape(case.rows, -1)])

            yield Spelling("count_nonzero", "count_nonzero of each row", each_row)

    def _squares(self, accumulator: str) -> dict[str, Callable[[Array], Array]]:
        xp, case, acc = self.module, self.case, self.dtype(accumulator)
        letters = string.ascii_lowercase[: len(case.shape)]
        formula = f"{letters},{letters}->{''.join(letters[axis] for axis in case.kept)}"

        def dot(x: Array) -> Array:
            rows = self.cast(self.rows(x), accumulator)
            return rows[..., None, :] @ rows[..., None]

        return {
            "square, sum": lambda x: xp.square(x, dtype=acc).sum(tuple(case.axes)),
            "einsum": lambda x: xp.einsum(formula, x, x, dtype=acc),
            "x @ x": dot,
        }

    def _totals(self, accumulator: str) -> Iterator[Spelling]:
        xp, case, acc = self.module, self.case, self.dtype(accumulator)
        axes, tag = tuple(case.axes), f" in {accumulator}"
        labels = list(range(len(case.shape)))

        def einsum(x: Array) -> Array:
            return xp.einsum(x, labels, case.kept, dtype=acc)

        # Naming even the default type turns CuPy away from CUB for some ops.
        named = None if accumulator == case.dtype else acc
        yield Spelling("sum", "sum" + tag, lambda x: x.sum(axes, named))
        yield Spelling("sum", "einsum" + tag, einsum)
        yield Spelling("prod", "prod" + tag, lambda x: x.prod(axes, named))
        yield Spelling("l1", "abs, sum" + tag, lambda x: abs(self.cast(x, accumulator)).sum(axes))
        for text, squares in self._squares(accumulator).items():
            yield Spelling("sumsq", text + tag, squares)
        if is_float(accumulator):
            yield Spelling("mean", "einsum / n" + tag, lambda x: einsum(x) / case.length)

    def _statistics(self, accumulator: str) -> Iterator[Spelling]:
        xp, case, acc = self.module, self.case, self.dtype(accumulator)
        axes, tag, ddof = tuple(case.axes), f" in {accumulator}", case.ddof
        named = None if accumulator == case.dtype else acc
        squares = self._squares(accumulator)

        def logsumexp(x: Array) -> Array:
            peak = x.max(axes, keepdims=True)
            shifted = xp.subtract(x, peak, dtype=acc)
            return xp.log(xp.exp(shifted, out=shifted).sum(axes, keepdims=True)) + peak

        def moments(x: Array, ops: list[str]) -> Any:
            mean = x.mean(axes, named, keepdims=True)
            var = squares["einsum"](x - mean) / max(case.length - ddof, 0)
            results = [mean if op == "mean" else var if op == "var" else xp.sqrt(var) for op in ops]
            return results if len(ops) > 1 else results[0]

        yield Spelling("mean", "mean" + tag, lambda x: x.mean(axes, named))
        yield Spelling("var", "var" + tag, lambda x: x.var(axes, named, ddof=ddof))
        yield Spelling("std", "std" + tag, lambda x: x.std(axes, named, ddof=ddof))
        for ops in ("var", "std", "mean+var", "mean+std"):
            yield Spelling(ops, "mean, einsum" + tag, partial(moments, ops=ops.split("+")))
        yield Spelling("logsumexp", "max, exp, sum, log" + tag, logsumexp)
        for text, total in squares.items():
            yield Spelling("l2", f"{text}, sqrt{tag}", partial(lambda f, x: xp.sqrt(f(x)), total))


class Numpy(NumpyLike):
    name = "numpy"
    backends = ("cpu",)

    def wrap(self, address: int, count: int, dtype: str) -> Array:
        memory = (ctypes.c_char * (count * bytes_of(dtype))).from_address(address)
        return self.module.frombuffer(memory, self.dtype(dtype))

    def folds(self) -> dict[str, Fold]:
        def reduceat(values: Array, kind: str) -> Array:
            """It would give an empty segment the next element."""
            starts, values = self.offsets[:-1], values[: self.offsets[-1]]
            filled = starts < self.offsets[1:]
            if filled.all():
                return self._ufunc(kind).reduceat(values, starts, dtype=values.dtype)
            results = self.module.full(len(starts), kind == "prod", values.dtype)
            results[filled] = self._ufunc(kind).reduceat(values, starts[filled], dtype=values.dtype)
            return results

        return {"reduceat": reduceat, **super().folds()}

    def wait(self) -> None:
        """NumPy's work is done when its call returns."""

    def capture(self, work: Callable[[], Any]) -> Callable[[], Any]:
        return work


class Cupy(NumpyLike):
    name = "cupy"
    backends = ("cuda", "hip")
    compiles_kernels = True

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.cuda = self.module.cuda
        if bool(self.cuda.runtime.is_hip) != (case.backend == "hip"):
            raise DeclinedError(f"this CuPy is not built for {case.backend}")
        self.stream = harness_stream(case.stream)
        self.stream.use()
        self.module.get_default_memory_pool().free_all_blocks()

    def wrap(self, address: int, count: int, dtype: str) -> Array:
        memory = self.cuda.UnownedMemory(address, count * bytes_of(dtype), None, 0)
        pointer = self.cuda.MemoryPointer(memory, 0)
        return self.module.ndarray((count,), self.dtype(dtype), pointer)

    def wait(self) -> None:
        self.stream.synchronize()

    def can_capture(self) -> bool:
        """Its sorts come from Thrust, which may wait for the stream."""
        return not self.case.selects

    def capture(self, work: Callable[[], Any]) -> Callable[[], Any]:
        # A pool of its own keeps other calls out of the graph's temporaries.
        pool, side = self.cuda.MemoryPool(), self.cuda.Stream(non_blocking=True)
        self.wait()
        # Not `with side`, whose end would bring back the null stream instead of the harness's.
        side.use()
        try:
            with self.cuda.using_allocator(pool.malloc):
                work()
                side.synchronize()
                side.begin_capture()
                try:
                    results = work()
                finally:
                    graph = side.end_capture()
        finally:
            self.stream.use()

        def replay(_keep_alive: object = (pool, side)) -> Any:
            graph.launch(self.stream)
            return results

        return replay

    def spellings(self) -> Iterator[Spelling]:
        yield from super().spellings()
        yield from self._kernels()

    def _kernels(self) -> Iterator[Spelling]:
        """CuPy's own way to fuse a map into a reduction."""
        if not is_float(self.case.dtype):
            return
        real = "double" if self.case.dtype == "f64" else "float"
        axes = tuple(self.case.axes)
        for op, each, merge, finish in (
            ("sumsq", f"({real})x * ({real})x", "a + b", "a"),
            ("l2", f"({real})x * ({real})x", "a + b", "sqrt(a)"),
            ("l1", f"fabs(({real})x)", "a + b", "a"),
            ("absmax", f"fabs(({real})x)", "fmax(a, b)", "a"),
        ):
            kernel = self.module.ReductionKernel(
                "T x", "T y", each, merge, f"y = T({finish})", "0", op, reduce_type=real
            )
            yield Spelling(op, "ReductionKernel", partial(kernel, axis=axes))


@cache
def harness_stream(address: int) -> Any:
    cuda = importlib.import_module("cupy").cuda
    if not address:
        return cuda.Stream.null
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # its successor needs CuPy 14
        return cuda.ExternalStream(address)
