"""PyTorch, in eager mode."""

import ctypes
import importlib
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from .case import DTYPE_NAMES, Case, bytes_of, is_float
from .library import MOST_SORTED, Array, DeclinedError, Fold, Library, Spelling, values_and_indices
from .segments import owners


class Torch(Library):
    name = "torch"
    backends = ("cuda", "hip", "cpu")

    def __init__(self, case: Case) -> None:
        torch = importlib.import_module("torch")
        super().__init__(case, torch)
        if min(case.strides) < 0:
            raise DeclinedError("PyTorch has no negative strides")
        torch.set_grad_enabled(False)
        self.device = "cpu" if case.backend == "cpu" else "cuda"
        if self.device == "cpu":
            torch.set_num_threads(case.threads)
        elif getattr(torch.version, case.backend) and torch.cuda.is_available():
            torch.cuda.set_stream(torch.cuda.ExternalStream(case.stream))
            torch.cuda.empty_cache()
        else:
            raise DeclinedError(f"this PyTorch cannot use {case.backend}")

    def dtype(self, name: str) -> Any:
        return getattr(self.module, DTYPE_NAMES[name])

    def wrap(self, address: int, count: int, dtype: str) -> Array:
        torch, size = self.module, count * bytes_of(dtype)
        if self.device == "cpu":
            raw = torch.frombuffer((ctypes.c_char * size).from_address(address), dtype=torch.uint8)
        else:
            interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
            raw = torch.as_tensor(
                SimpleNamespace(__cuda_array_interface__=interface), device="cuda"
            )
        if raw.data_ptr() != address:
            raise DeclinedError("PyTorch copied the harness's buffer")
        return raw.view(self.dtype(dtype))

    def ones(self, count: int, dtype: str) -> Array:
        return self.module.ones(count, dtype=self.dtype(dtype), device=self.device)

    def positions(self, count: int) -> Array:
        return self.module.arange(count, device=self.device)

    def upload(self, integers: Any) -> Array:
        return self.module.frombuffer(integers, dtype=self.module.int64).to(self.device)

    def strided(self, storage: Array) -> Array:
        return storage.as_strided(self.case.shape, self.case.strides)

    def cast(self, array: Array, dtype: str) -> Array:
        return array.to(self.dtype(dtype))

    def store(self, result: Array, output: Array) -> None:
        output.view(result.dtype).copy_(result.reshape(-1))

    def wait(self) -> None:
        if self.device != "cpu":
            self.module.cuda.synchronize()

    def capture(self, work: Callable[[], Any]) -> Callable[[], Any]:
        cuda = self.module.cuda
        graph, side = cuda.CUDAGraph(), cuda.Stream()
        self.wait()
        # The outer stream context restores the harness's stream even if the capture fails.
        with cuda.stream(side):
            # A call that waits for the device would spoil the capture, and the allocator with it.
            cuda.set_sync_debug_mode("error")
            try:
                work()
            finally:
                cuda.set_sync_debug_mode("default")
            with cuda.graph(graph, stream=side, capture_error_mode="relaxed"):
                results = work()

        def replay() -> Any:
            graph.replay()
            return results

        return replay

    def spellings(self) -> Iterator[Spelling]:
        yield from self._selections()
        yield from self._largest()
        yield from self._totals()
        dtype = self.case.dtype
        if is_float(dtype):
            yield from self._statistics(dtype)
        if not is_float(dtype) or bytes_of(dtype) == 2:  # some ops on halves round at every step
            yield from self._statistics("f32" if is_float(dtype) else "f64")
        yield from self.indirect_spellings()

    def folds(self) -> dict[str, Fold]:
        torch, rows = self.module, self.case.rows

        def directly(values: Array, kind: str) -> Array:
            if kind in ("min", "max") and not values.is_floating_point() and values.itemsize < 8:
                exact = values.to(torch.float64 if values.itemsize == 4 else torch.float32)
                return directly(exact, kind).to(values.dtype)
            return torch.segment_reduce(values, kind, offsets=self.offsets, unsafe=True)

        def scatter(values: Array, kind: str) -> Array:
            results = values.new_full((rows + 2,), int(kind == "prod"))
            if kind == "sum":
                return results.index_add_(0, owners(self), values)[1:-1]
            name = kind if kind == "prod" else f"a{kind}"
            return results.scatter_reduce_(0, owners(self), values, name, include_self=False)[1:-1]

        # On a GPU a segment gets a block, unless the input has a second axis: then a thread.
        return {
            "segment_reduce": directly,
            "segment_reduce of a column": lambda values, kind: directly(values[:, None], kind)[
                :, 0
            ],
            "searchsorted, scatter": scatter,
        }

    def _largest(self) -> Iterator[Spelling]:
        k = self.case.k
        ways = {"topk": lambda x: self.rows(x).topk(k)}
        if k == 1:
            ways["max(dim)"] = lambda x: self.rows(x).max(-1)
            yield Spelling("topk", "amax", lambda x: x.amax(self.case.axes))
        if self.case.length <= MOST_SORTED:
            ways["sort"] = lambda x: [
                one[..., :k] for one in self.rows(x).sort(stable=True, descending=True)
            ]
        for text, both in ways.items():
            yield from values_and_indices(text, both)

    def _selections(self) -> Iterator[Spelling]:
        torch, case, dims = self.module, self.case, tuple(self.case.axes)

        def along_one(function: Any) -> Callable[[Array], Any]:
            if len(dims) == 1:
                return lambda x: function(x, dim=dims[0])
            return lambda x: function(self.rows(x), dim=-1)

        def whole_or_along_one(function: Any) -> Callable[[Array], Any]:
            return along_one(function) if case.kept else function

        def absmax_by_range(x: Array) -> Array:
            low, high = whole_or_along_one(torch.aminmax)(x)
            return torch.maximum(-low, high).abs()

        yield Spelling("min", "amin", lambda x: x.amin(dims))
        yield Spelling("max", "amax", lambda x: x.amax(dims))
        if not case.kept:
            yield Spelling("min", "min", torch.min)
            yield Spelling("max", "max", torch.max)
        yield Spelling("min+max", "aminmax", whole_or_along_one(torch.aminmax))
        yield Spelling("argmin", "argmin", whole_or_along_one(torch.argmin))
        yield Spelling("argmax", "argmax", whole_or_along_one(torch.argmax))
        lowest, highest = along_one(torch.min), along_one(torch.max)
        yield Spelling("argmin", "min(dim).indices", lambda x: lowest(x)[1])
        yield Spelling("argmax", "max(dim).indices", lambda x: highest(x)[1])
        yield Spelling("min+argmin", "min(dim)", lowest)
        yield Spelling("max+argmax", "max(dim)", highest)
        if is_float(case.dtype):
            norm = torch.linalg.vector_norm
            yield Spelling("absmax", "vector_norm", lambda x: norm(x, torch.inf, dims))
            yield Spelling("absmax", "aminmax, maximum", absmax_by_range)
            yield Spelling("absmax", "abs, amax", lambda x: x.abs().amax(dims))
        elif case.dtype.startswith("i"):  # abs wraps the lowest value; the extremes do not
            yield Spelling(
                "absmax",
                "amin, amax",
                lambda x: torch.maximum(-x.amin(dims).long(), x.amax(dims).long()),
            )
        else:
            yield Spelling("absmax", "amax", lambda x: x.amax(dims))
        yield Spelling("any", "any", lambda x: x.any(dims))
        yield Spelling("all", "all", lambda x: x.all(dims))
        yield Spelling("count_nonzero", "count_nonzero", lambda x: x.count_nonzero(dims))
        if case.dtype == "bool":
            yield Spelling("count_nonzero", "sum", lambda x: x.sum(dims))
        if case.dtype == "bool" and case.length < 2**31:
            yield Spelling("count_nonzero", "sum in i32", lambda x: x.sum(dims, dtype=torch.int32))

    def _totals(self) -> Iterator[Spelling]:
        torch, case, dims = self.module, self.case, tuple(self.case.axes)
        yield Spelling("sum", "sum", lambda x: x.sum(dims))
        yield Spelling("prod", "prod", lambda x: self.rows(x).prod(-1))
        if case.dtype in ("f16", "bf16"):
            yield Spelling("prod", "to f32, prod", lambda x: self.rows(x).float().prod(-1))
        if is_float(case.dtype):
            norm = torch.linalg.vector_norm
            yield Spelling("l1", "vector_norm", lambda x: norm(x, 1, dims))
            yield Spelling("l1", "abs, sum", lambda x: x.abs().sum(dims))
            yield Spelling("sumsq", "vector_norm, square", lambda x: norm(x, 2, dims).square())
            yield Spelling("sumsq", "x @ x", self._dot)
        else:
            yield Spelling("l1", "abs, sum in i64", lambda x: x.long().abs().sum(dims))
        if bytes_of(case.dtype) == 1 and case.length < 2**23:
            yield Spelling("sum", "sum in i32", lambda x: x.sum(dims, dtype=torch.int32))
        wide = {"f16": "f32", "bf16": "f32", "f32": "f32", "f64": "f64"}.get(case.dtype, "i64")
        yield Spelling("sumsq", "square, sum", lambda x: self.cast(x, wide).square().sum(dims))

    def _dot(self, x: Array) -> Array:
        rows = self.rows(x)
        return rows @ rows if rows.dim() == 1 else rows[..., None, :] @ rows[..., None]

    def _statistics(self, real: str) -> Iterator[Spelling]:
        torch, case, dims = self.module, self.case, tuple(self.case.axes)
        ddof, wide = case.ddof, self.dtype(real)

        def on_reals(ops: str, text: str, run: Callable[[Array], Any]) -> Spelling:
            if real == case.dtype:
                return Spelling(ops, text, run)
            return Spelling(ops, f"to {real}, {text}", lambda x: run(x.to(wide)))

        def two_passes(x: Array) -> tuple[Array, Array]:
            mean = x.mean(dims, keepdim=True)
            norm = torch.linalg.vector_norm(x - mean, 2, dims)
            return mean, norm / max(case.length - ddof, 0) ** 0.5

        def two_pass_var(x: Array) -> tuple[Array, Array]:
            mean, std = two_passes(x)
            return mean, std.square()

        yield Spelling("mean", f"mean in {real}", lambda x: x.mean(dims, dtype=wide))
        yield on_reals("var", "var", lambda x: x.var(dims, correction=ddof))
        yield on_reals("std", "std", lambda x: x.std(dims, correction=ddof))
        yield on_reals("var+mean", "var_mean", lambda x: torch.var_mean(x, dims, correction=ddof))
        yield on_reals("std+mean", "std_mean", lambda x: torch.std_mean(x, dims, correction=ddof))
        yield on_reals("var", "mean, vector_norm", lambda x: two_pass_var(x)[1])
        yield on_reals("std", "mean, vector_norm", lambda x: two_passes(x)[1])
        yield on_reals("mean+var", "mean, vector_norm", two_pass_var)
        yield on_reals("mean+std", "mean, vector_norm", two_passes)
        yield on_reals("l2", "vector_norm", lambda x: torch.linalg.vector_norm(x, 2, dims))
        yield on_reals("l2", "x @ x, sqrt", lambda x: self._dot(x).sqrt())
        yield on_reals("logsumexp", "logsumexp", lambda x: x.logsumexp(dims))
        yield on_reals("logsumexp", "x - log_softmax", self._logsumexp_by_softmax)

    def _logsumexp_by_softmax(self, x: Array) -> Array:
        """log_softmax is one fused kernel, where logsumexp is several."""
        rows = self.rows(x)
        return rows[..., 0] - rows.log_softmax(-1)[..., 0]
