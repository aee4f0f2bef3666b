"""One problem on one device, as the harness describes it."""

import math
from dataclasses import dataclass
from functools import cached_property

DTYPE_NAMES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "bool": "bool",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
SELECTING_OPS = ("topk", "argtopk")


def is_float(dtype: str) -> bool:
    return dtype.startswith(("f", "bf"))


def bytes_of(dtype: str) -> int:
    return 1 if dtype == "bool" else int(dtype.lstrip("bfiu")) // 8


@dataclass(frozen=True)
class Case:
    backend: str
    threads: int
    stream: int
    dtype: str
    results: dict[str, str]  # each op's result type, in the order of the outputs
    has_custom_op: bool
    reproducible: bool
    overrides_types: bool  # acc_dtype or out_dtype is given
    axis_bits: int
    shape: list[int]
    strides: list[int]
    ddof: int
    k: int
    segments: int | None  # how many

    @property
    def selects(self) -> bool:
        return any(op in self.results for op in SELECTING_OPS)

    def result_count(self, op: str) -> int:
        return self.rows * (self.k if op in SELECTING_OPS else 1)

    @cached_property
    def axes(self) -> list[int]:
        return [axis for axis in range(len(self.shape)) if self.axis_bits >> axis & 1]

    @cached_property
    def kept(self) -> list[int]:
        return [axis for axis in range(len(self.shape)) if axis not in self.axes]

    @cached_property
    def kept_shape(self) -> list[int]:
        return [self.shape[axis] for axis in self.kept]

    @cached_property
    def rows(self) -> int:
        return math.prod(self.kept_shape) if self.segments is None else self.segments

    @cached_property
    def length(self) -> int:
        return math.prod(self.shape[axis] for axis in self.axes)

    @cached_property
    def reaches(self) -> list[int]:
        return [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]

    @cached_property
    def offset(self) -> int:
        """Of the first element, from the lowest one that is read."""
        return -sum(min(reach, 0) for reach in self.reaches)

    @cached_property
    def span(self) -> int:
        """Elements from the lowest to the highest."""
        return 1 + sum(abs(reach) for reach in self.reaches)
