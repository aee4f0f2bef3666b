"""Ragged rows: every op, from a library's ways to add, multiply or compare within segments. The
offsets may change between calls, so whatever is derived from them is part of the time."""

from collections.abc import Callable, Iterator
from functools import partial

from .case import bytes_of, is_float
from .library import Array, Fold, Library, Spelling


def owners(library: Library) -> Array:
    """Each element's segment, counted from 1; 0 and rows + 1 stand for the elements outside all."""
    positions = library.positions(library.case.length)
    return library.module.searchsorted(library.offsets, positions, side="right")


def _by_running_sum(library: Library, values: Array, kind: str) -> Array:
    """Exact for integers. Floats would lose their precision, and share each NaN."""
    if kind != "sum" or values.dtype != library.dtype("i64"):
        raise NotImplementedError("a running sum only adds integers")
    xp = library.module
    totals = xp.cumsum(values, 0)
    ends = xp.where(library.offsets > 0, totals[library.offsets - 1], 0)
    return xp.diff(ends)


def _ops(library: Library, fold: Fold, acc: str) -> dict[str, Callable[[Array], Array]]:
    """`acc` is the type in which totals are kept."""
    xp, case = library.module, library.case
    real = acc if is_float(acc) else "f64"

    def total(x: Array, dtype: str = acc) -> Array:
        return fold(library.cast(x, dtype), "sum")

    def lengths() -> Array:
        return xp.diff(library.offsets)

    def spread(row_values: Array) -> Array:
        return row_values[xp.clip(owners(library) - 1, 0, case.rows - 1)]

    def squares(x: Array, dtype: str) -> Array:
        return fold(xp.square(library.cast(x, dtype)), "sum")

    def mean(x: Array) -> Array:
        return total(x, real) / lengths()

    def var(x: Array) -> Array:
        return squares(x - spread(mean(x)), real) / xp.clip(lengths() - case.ddof, 0, None)

    def logsumexp(x: Array) -> Array:
        x = library.cast(x, real)
        peak = xp.where(lengths() > 0, fold(x, "max"), 0)
        return xp.log(fold(xp.exp(x - spread(peak)), "sum")) + peak

    def absmax(x: Array) -> Array:
        magnitudes = abs(x if is_float(case.dtype) else library.cast(x, acc))
        return xp.where(lengths() > 0, fold(magnitudes, "max"), 0)

    def position(x: Array, kind: str) -> Array:
        at_extreme = x == spread(fold(x, kind))
        positions = xp.where(at_extreme, library.positions(case.length), case.length)
        return fold(positions, "min") - library.offsets[:-1]

    return {
        "sum": total,
        "sumsq": lambda x: squares(x, acc),
        "l1": lambda x: fold(abs(library.cast(x, acc)), "sum"),
        "prod": lambda x: fold(library.cast(x, acc), "prod"),
        "mean": mean,
        "var": var,
        "std": lambda x: xp.sqrt(var(x)),
        "l2": lambda x: xp.sqrt(squares(x, real)),
        "logsumexp": logsumexp,
        "min": lambda x: fold(x, "min"),
        "max": lambda x: fold(x, "max"),
        "absmax": absmax,
        "argmin": lambda x: position(x, "min"),
        "argmax": lambda x: position(x, "max"),
        "any": lambda x: total(x != 0, "i64") > 0,
        "all": lambda x: total(x == 0, "i64") == 0,
        "count_nonzero": lambda x: total(x != 0, "i64"),
    }


def spellings(library: Library) -> Iterator[Spelling]:
    dtype = library.case.dtype
    accumulators = [dtype] if is_float(dtype) else ["u64" if dtype == "u64" else "i64"]
    if is_float(dtype) and bytes_of(dtype) == 2:
        accumulators.append("f32")
    folds: dict[str, Fold] = {**library.folds(), "cumsum, diff": partial(_by_running_sum, library)}
    for text, fold in folds.items():
        for acc in accumulators:
            for op, run in _ops(library, fold, acc).items():
                yield Spelling(op, f"{text} in {acc}", run)
