"""Holds reduce-bench against NumPy: files that NumPy saved go in, and saved outputs come back.

usage: test_numpy.py PATH/TO/reduce-bench
REDUCE_TEST_SEED and REDUCE_TEST_COUNT work as in test_property.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

SKIPPED = 77
try:
    import numpy as np
    from numpy.typing import NDArray
except ImportError:
    sys.exit(SKIPPED)

Array = NDArray[Any]
Axes = tuple[int, ...]
Case = dict[str, Any]

PROGRAM = sys.argv.pop(1)
SEED = int(os.environ.get("REDUCE_TEST_SEED", "0"))
DTYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"]
COUNT = int(os.environ.get("REDUCE_TEST_COUNT", len(DTYPES)))
OPS_PER_CASE = 3  # in turn, so that 204 seeds give every op on every dtype


def wide(x: Array) -> Array:
    """In the type that totals are kept in."""
    return x.astype({"f": np.float64, "u": np.uint64}.get(x.dtype.kind, np.int64))


def real(x: Array) -> Array:
    return x.astype(np.float64)


def as_rows(x: Array, axes: Axes) -> Array:
    """With the reduced axes flattened into a last one."""
    moved = np.moveaxis(x, axes, tuple(range(-len(axes), 0)))
    return moved.reshape((*moved.shape[: x.ndim - len(axes)], -1))


def absmax(x: Array, axes: Axes) -> Any:
    return np.abs(x).astype(x.dtype.str.replace("i", "u")).max(axes)


def logsumexp(x: Array, axes: Axes) -> Any:
    rows = real(as_rows(x, axes))
    return rows.max(-1) + np.log(np.exp(rows - rows.max(-1, keepdims=True)).sum(-1))


def argtopk(rows: Array, k: int) -> Array:
    """A stable sort puts NaN and the last of equals last, so it runs on reversed rows."""
    ascending = rows.shape[-1] - 1 - np.argsort(rows[..., ::-1], kind="stable")
    return np.asarray(ascending[..., ::-1][..., :k])


NUMPY: dict[str, Callable[[Array, Axes], Any]] = {
    "sum": lambda x, axes: wide(x).sum(axes),
    "sumsq": lambda x, axes: np.square(wide(x)).sum(axes),
    "l1": lambda x, axes: np.abs(wide(x)).sum(axes),
    "prod": lambda x, axes: wide(x).prod(axes),
    "mean": lambda x, axes: real(x).mean(axes),
    "var": lambda x, axes: real(x).var(axes, ddof=1),
    "std": lambda x, axes: real(x).std(axes, ddof=1),
    "l2": lambda x, axes: np.sqrt(np.square(real(x)).sum(axes)),
    "logsumexp": logsumexp,
    "min": lambda x, axes: x.min(axes),
    "max": lambda x, axes: x.max(axes),
    "absmax": absmax,
    "argmin": lambda x, axes: as_rows(x, axes).argmin(-1),
    "argmax": lambda x, axes: as_rows(x, axes).argmax(-1),
    "any": lambda x, axes: x.any(axes),
    "all": lambda x, axes: x.all(axes),
    "count_nonzero": lambda x, axes: (x != 0).sum(axes),
}


def draw_array(random: np.random.Generator, dtype: str) -> Array:
    shape = tuple(random.integers(2, 12, random.integers(1, 4)))
    if dtype == "b1":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.startswith("f"):
        return np.asarray(random.uniform(0.5, 1.5, shape) * random.choice([-1, 1], shape), dtype)
    limits = np.iinfo(dtype)
    return np.asarray(random.integers(limits.min, limits.max, shape, np.dtype(dtype), True))


class AgainstNumPy(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file_count = 0
        warnings.simplefilter("ignore")

    def case_for(self, x: Array, version: int = 1, **keys: Any) -> Case:
        self.file_count += 1
        name = f"input{self.file_count}.npy"
        with (self.folder / name).open("wb") as file:
            np.lib.format.write_array(file, x, (version, 0))  # type: ignore[no-untyped-call, unused-ignore]
        return {"name": name, "data": {"file": name}, **keys}

    def run_cases(self, cases: list[Case]) -> subprocess.CompletedProcess[str]:
        (self.folder / "config.json").write_text(json.dumps({"cases": cases}))
        options = ["--check-only", "--save-outputs", "saved", "--out", "results.json"]
        command = [os.path.abspath(PROGRAM), "config.json", *options]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def outputs_of(self, cases: list[Case]) -> list[list[Array]]:
        """For each case, an array for each op."""
        run = self.run_cases(cases)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        rows = json.loads((self.folder / "results.json").read_text())["results"]
        paths = {row["name"]: row["output_files"] for row in rows}
        return [[np.load(self.folder / path) for path in paths[case["name"]]] for case in cases]

    def assert_agrees(self, op: str, x: Array, axes: Axes, got: Array) -> None:
        wanted = np.asarray(NUMPY[op](x, axes))
        floats = x.dtype.kind == wanted.dtype.kind == "f"
        self.assertEqual((got.dtype, got.shape), ((x if floats else wanted).dtype, wanted.shape))
        if got.dtype.kind != "f" or op in ("min", "max", "absmax"):
            np.testing.assert_array_equal(got, wanted)
            return
        arithmetic = 128 * float(np.finfo("f8" if got.itemsize == 8 else "f4").eps)
        scale = np.max(NUMPY[op](np.abs(real(x)), axes)) if op in ("sum", "mean") else 0
        floor = arithmetic * (scale + (op == "logsumexp")) + np.finfo(got.dtype).smallest_subnormal
        relative = arithmetic + float(np.finfo(got.dtype).eps)
        np.testing.assert_allclose(real(got), real(wanted.astype(got.dtype)), relative, floor)

    def test_every_op_and_dtype(self) -> None:
        drawn, cases = [], []
        for seed in range(SEED, SEED + COUNT):
            random = np.random.default_rng(seed)
            x = draw_array(random, DTYPES[seed % len(DTYPES)])
            reduced = random.permutation(x.ndim)[: random.integers(1, x.ndim + 1)]
            axes = tuple(sorted(map(int, reduced)))
            saved = np.asfortranarray(x) if random.random() < 0.5 else x
            ops = [list(NUMPY)[(seed * OPS_PER_CASE + i) % len(NUMPY)] for i in range(OPS_PER_CASE)]
            drawn.append((seed, x, axes, ops))
            cases.append(self.case_for(saved, op="+".join(ops), axes=axes, ddof=1))
        for (seed, x, axes, ops), outputs in zip(drawn, self.outputs_of(cases), strict=True):
            for op, got in zip(ops, outputs, strict=True):
                with self.subTest(seed=seed, op=op, dtype=x.dtype, shape=x.shape, axes=axes):
                    self.assert_agrees(op, x, axes, got)

    def test_top_k(self) -> None:
        drawn, cases = [], []
        for seed in range(SEED, SEED + max(COUNT // 4, 1)):
            random = np.random.default_rng(seed)
            x = draw_array(random, DTYPES[seed * 5 % len(DTYPES)])
            x[random.random(x.shape) < 0.3] = x.max()
            if x.dtype.kind == "f":
                x[random.random(x.shape) < 0.1] = np.nan
            axes = (int(random.integers(x.ndim)),)
            k = int(random.integers(1, x.shape[axes[0]] + 1))
            drawn.append((as_rows(x, axes), k))
            cases.append(self.case_for(x, op="topk+argtopk", axes=axes, k=k))
        for (rows, k), (values, indices) in zip(drawn, self.outputs_of(cases), strict=True):
            wanted = argtopk(rows, k)
            self.assertEqual((values.dtype, indices.dtype), (rows.dtype, np.int64))
            self.assertEqual((values.shape, indices.shape), (wanted.shape, wanted.shape))
            np.testing.assert_array_equal(indices, wanted)
            np.testing.assert_array_equal(values, np.take_along_axis(rows, wanted, -1))

    def test_ragged_rows(self) -> None:
        x = np.random.default_rng(SEED).integers(-99, 99, 500).astype("i2")
        offsets = [3, 6, 200, 204, 490]
        rows = np.split(x, offsets)[1:-1]
        cases = [
            self.case_for(x, op="sum+argmin", segments=offsets),
            self.case_for(x, op="argtopk", k=3, segments=offsets),
        ]
        (sums, lowest), (best,) = self.outputs_of(cases)
        self.assertEqual(sums.tolist(), [row.sum() for row in rows])
        self.assertEqual(lowest.tolist(), [row.argmin() for row in rows])
        self.assertEqual(best.tolist(), [argtopk(row, 3).tolist() for row in rows])

    def test_versions_orders_and_conversions(self) -> None:
        x = np.arange(-12, 12, dtype="f4").reshape(2, 3, 4)
        bf16 = (x.view("u4") >> 16).astype("u2")
        copy: dict[str, Any] = {"op": "max", "axes": []}
        cases = [
            *(self.case_for(x, version, **copy) for version in (1, 2, 3)),
            self.case_for(np.asfortranarray(x), **copy),
            self.case_for(x.astype(">f4"), **copy),
            self.case_for(x.astype(">i2"), dtype="f32", **copy),
            self.case_for(x.astype("f8"), dtype="bf16", **copy),
            self.case_for(x.ravel(), shape=[2, 3, 4], **copy),
            *(self.case_for(bf16.view(raw), dtype="bf16", **copy) for raw in ("V2", "i2", "u2")),
        ]
        for case, (got,) in zip(cases, self.outputs_of(cases), strict=True):
            self.assertEqual(got.dtype, np.float32, case)
            np.testing.assert_array_equal(got, x, str(case))

    def test_scalars_and_empty_arrays(self) -> None:
        arrays = [np.array(2.5), np.zeros((0, 3))]
        cases = [self.case_for(x, op="sum", axes=[]) for x in arrays]
        for x, (got,) in zip(arrays, self.outputs_of(cases), strict=True):
            self.assertEqual((got.shape, got.tolist()), (x.shape, x.tolist()))

    def test_other_dtypes_are_refused_by_name(self) -> None:
        names = {"c8": "complex", "U3": "<U3", "O": "objects", "M8[s]": "M8", "i4,f4": "structured"}
        for dtype, name in names.items():
            run = self.run_cases([self.case_for(np.zeros(2, dtype), op="sum")])
            self.assertEqual(run.returncode, 2)
            self.assertIn(name, run.stderr)


if __name__ == "__main__":
    unittest.main()
