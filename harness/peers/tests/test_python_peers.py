#!/usr/bin/env python3
"""Runs scripts/peers.py on the cpu backend. Takes the build folder. PyTorch is tested too where it
is installed."""

import importlib.util
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parents[3] / "scripts"
SKIPPED = 77
OPS = (
    "sum sumsq l1 prod mean var std l2 logsumexp min max absmax argmin argmax any all count_nonzero"
    " mean+var max+argmax min+max+mean+std"
)
PEERS = [name for name in ("numpy", "torch") if importlib.util.find_spec(name)]

Row = dict[str, Any]


def run(config: dict[str, Any], *options: str, prelude: str = "") -> tuple[int, list[Row], str]:
    """`prelude` is Python to run in the script's process first."""
    launch = f"{prelude}\nimport peers, sys\nsys.exit(peers.main())"
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "config.json"), Path(folder, "out.json")
        path.write_text(json.dumps({"backend": "cpu", **config}))
        arguments = [path, "--out", out, "--build", BUILD, "--no-ceiling", *options]
        done = subprocess.run(
            [sys.executable, "-B", "-c", launch, *map(str, arguments)],
            cwd=SCRIPTS,
            capture_output=True,
            text=True,
        )
        rows = json.loads(out.read_text())["results"] if out.exists() else []
    return done.returncode, rows, done.stderr


class PythonPeers(unittest.TestCase):
    def test_every_op_has_a_right_spelling(self) -> None:
        layouts = [
            {"shape": [1001]},
            {"shape": [70, 3], "axes": [1]},
            {"shape": [5, 6, 7], "axes": [0, 2], "strides": [1, 50, 6], "offset": 2},
        ]
        config = {"op": OPS.split(), "dtype": ["f32", "i16"], "ddof": 1, "cases": layouts}
        code, rows, errors = run(config, "--check-only", *(f"--peer={name}" for name in PEERS))
        self.assertEqual(code, 0, errors)
        self.assertEqual(len(rows), len(OPS.split()) * 2 * len(layouts) * len(PEERS))
        self.assertEqual([row for row in rows if row["status"] != "pass"], [])

    def test_ragged_rows_and_top_k_have_right_spellings(self) -> None:
        cases = [
            {"op": OPS.split(), "shape": [300], "segments": [1, 3, 90, 95, 299], "ddof": 1},
            {
                "op": ["sum", "mean", "absmax", "all"],
                "shape": [30],
                "segments": [0, 0, 7, 7, 30, 30],
            },
            {
                "op": ["topk", "argtopk", "topk+argtopk"],
                "k": [1, 5],
                "shape": [9, 70],
                "axes": [[0], [1]],
            },
            {"op": "topk+argtopk", "k": 64, "shape": [5000]},
        ]
        config = {"dtype": ["f32", "i16"], "cases": cases}
        code, rows, errors = run(config, "--check-only", *(f"--peer={name}" for name in PEERS))
        self.assertEqual(code, 0, errors)
        self.assertEqual([row for row in rows if row["status"] != "pass"], [])

    def test_what_a_peer_cannot_promise_is_a_skip(self) -> None:
        config = {"op": "sum", "shape": [9], "reproducible": True}
        code, rows, _ = run(config, "--peer=numpy", "--peer=cub")
        outcomes = [(row["strategy"], row["status"], row["peer"]) for row in rows]
        self.assertEqual((code, outcomes), (3, [("numpy", "skip", True), ("cub", "skip", True)]))

    def test_ours_is_timed_on_the_same_input(self) -> None:
        config = {"op": "sum", "shape": [200000], "constants": {"unroll": [1, 2]}}
        code, (ours, peer), errors = run(config, "--peer=numpy", "--with-auto")
        self.assertEqual(code, 0, errors)
        self.assertEqual((ours["strategy"], peer["strategy"]), ("auto", "numpy"))
        self.assertEqual((ours.get("peer"), peer.get("peer")), (None, True))
        self.assertEqual(ours["input_hash"], peer["input_hash"])
        for row in ours, peer:
            time = row["time_ns"]
            self.assertTrue(0 < time["low"] <= time["median"] <= time["high"])
            self.assertAlmostEqual(row["gb_per_s"], row["bytes"] / time["median"])

    def test_the_cost_of_calling_is_subtracted(self) -> None:
        prelude = """
from python_peers import contest
from python_peers.library import Spelling
from python_peers.numpy_like import Numpy
import time
contest.BRIEF_SECONDS = 60
def total(x):
    time.sleep(0.001 if x.size == 2 else 0.02)
    return x.sum()
Numpy.spellings = lambda self: iter([Spelling("sum", "sum", total)])"""
        _, (row,), _ = run({"op": "sum", "shape": [9]}, "--peer=numpy", prelude=prelude)
        self.assertGreaterEqual(row["overhead_ns"], 1e6)
        self.assertGreaterEqual(min(row["time_ns"]["samples"]) + row["overhead_ns"], 2e7)

    def test_a_quick_wrong_spelling_loses_and_is_shown(self) -> None:
        prelude = """
from python_peers.library import Spelling
from python_peers.numpy_like import Numpy
import time
Numpy.spellings = lambda self: iter([
    Spelling("sum", "drops one", lambda x: x[1:].sum()),
    Spelling("sum", "slow", lambda x: time.sleep(0.002) or x.sum()),
])"""
        config = {"op": "sum", "shape": [5000]}
        _, (row,), _ = run(config, "--peer=numpy", "--check-only", prelude=prelude)
        self.assertEqual(row["status"], "pass")
        self.assertIn("slow", row["plan"])
        self.assertIn("drops one", row["rejected"][0]["plan"])

    def test_a_wrong_peer_sets_no_exit_code(self) -> None:
        config = {"op": "max", "shape": [9], "data": {"values": [1]}, "expect": [2]}
        code, (row,), _ = run(config, "--peer=numpy")
        self.assertEqual((code, row["status"]), (0, "fail"))
        self.assertNotIn("time_ns", row)
        self.assertEqual(run(config, "--peer=numpy", "--with-auto")[0], 1)

    def test_a_crash_keeps_the_finished_rows(self) -> None:
        prelude = """
from python_peers.library import Spelling
from python_peers.numpy_like import Numpy
import os
Numpy.spellings = lambda self: iter([
    Spelling("sum", "sum", lambda x: x.sum()), Spelling("max", "max", lambda x: os._exit(70))
])"""
        config = {"op": ["sum", "max"], "shape": [9]}
        code, (row,), _ = run(config, "--peer=numpy", "--check-only", prelude=prelude)
        self.assertEqual((code, row["status"]), (70, "pass"))

    def test_an_absent_package_is_a_skip(self) -> None:
        prelude = "import sys; sys.modules['torch'] = None"
        code, (row,), _ = run({"op": "sum", "shape": [9]}, "--peer=torch", prelude=prelude)
        self.assertEqual((code, row["status"]), (3, "skip"))
        self.assertIn("torch", row["reason"])

    def test_a_bad_config_is_refused(self) -> None:
        code, rows, errors = run({"op": "summ", "shape": [9]})
        self.assertEqual((code, rows), (2, []))
        self.assertIn('did you mean "sum"', errors)


if __name__ == "__main__":
    BUILD = Path(sys.argv.pop(1)).resolve()
    if "numpy" not in PEERS:
        print("skipped: NumPy is not installed")
        sys.exit(SKIPPED)
    unittest.main()
