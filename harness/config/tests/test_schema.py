#!/usr/bin/env python3
"""Holds config.schema.json to what the program reads. Takes the path of reduce-bench."""

import importlib
import importlib.util
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
SCHEMA = json.loads((ROOT / "harness/config/config.schema.json").read_text(encoding="utf-8"))
PARTS = SCHEMA["$defs"]
SKIPPED = 77
UNKNOWN = "zzzzzzzzzzzz"  # near no name, so that the refusal lists them all
CODE = str(ROOT / "examples/custom-ops/kahan.h")

Config = dict[str, Any]

GOOD: list[Config] = [
    {"$schema": "config.schema.json", "note": ["anything"], "shape": 12.0, "axes": -1},
    {"op": ["mean + var", "topk"], "k": [1, 64], "shape": [[64], [2, 64]], "ddof": [0, 1]},
    {"data": {"values": [[1, True], ["nan", "-0"]], "set": {"3": "-7"}}, "expect": {"sum": "nan"}},
    {"segments": [0, 0, 9], "reproducible": [True, False], "seed": "18446744073709551615"},
    {"segments": {"rows": 3, "lengths": "skewed", "empty": 0.5, "note": ""}},
    {"cases": [{"primitive": "*", "line": 16}, {"constants": [{"block": [32, 1024]}, {}]}]},
    {"ops": {"own": {"file": CODE, "like": "l1"}}, "cases": [{"op": "max+own"}]},
    {"kernels": {"own": {"source": CODE}}, "strategy": "own", "constants": {"TILE": [3, 5]}},
]
BAD: list[Config] = [
    {"axis": 0},
    {"op": "summ"},
    {"op": "sum+"},
    {"op": []},
    {"cases": []},
    {"cases": [{"op": "mean+vra"}]},
    {"cases": [{"kernels": {}}]},
    {"cases": [{"strategy": "own"}]},
    {"shape": [-1]},
    {"shape": [1.5]},
    {"shape": [1] * 17},
    {"strides": [[1], [2]]},
    {"dtype": "float"},
    {"op": "topk", "k": 65},
    {"reproducible": 1},
    {"segments": []},
    {"segments": {"rows": 3, "empty": 1}},
    {"data": {"file": "x.npy", "values": [1]}},
    {"data": {"values": [1], "set": {"first": 0}}},
    {"expect": ["one"]},
    {"constants": {"TILE": 3}},
    {"ops": {"Own": {"file": CODE}}},
    {"ops": {"own": {"file": CODE, "like": "topk"}}},
    {"kernels": {"own": {"source": CODE, "library": CODE}}},
]


def whole(config: Config) -> Config:
    return {"op": "sum", "shape": [99], **config}


def run(*arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], input=text, capture_output=True, text=True)


def refusal(config: Config) -> str:
    done = run("/dev/stdin", "--dry-run", "--allow-code", text=json.dumps(whole(config)))
    return done.stderr if done.returncode else ""


def faults(config: Config) -> list[str]:
    return [error.message for error in VALIDATOR.iter_errors(config)]


class Schema(unittest.TestCase):
    def assert_names(self, config: Config, names: Any) -> None:
        offered = refusal(config).partition("it must be one of")[2].replace(",", "").split()
        self.assertEqual(set(offered), set(names) - {"note"})

    def test_it_is_a_schema_that_describes_every_key(self) -> None:
        VALIDATOR.check_schema(SCHEMA)
        for key, part in {**SCHEMA["properties"], **PARTS["case"]["properties"]}.items():
            self.assertTrue(key == "note" or part["description"])

    def test_keys_are_the_readers(self) -> None:
        case_keys, top = PARTS["case"]["properties"], SCHEMA["properties"]
        self.assert_names({UNKNOWN: 0}, [*case_keys, *top])
        self.assert_names({"cases": [{UNKNOWN: 0}]}, case_keys)
        self.assert_names({"segments": {UNKNOWN: 0}}, PARTS["drawn_rows"]["properties"])
        data_keys = [key for form in PARTS["data"]["anyOf"] for key in form.get("properties", [])]
        self.assert_names({"data": {UNKNOWN: 0}}, data_keys)
        for key in ("ops", "kernels"):
            members = top[key]["additionalProperties"]["properties"]
            self.assert_names({key: {"own": {UNKNOWN: 0}}}, members)

    def test_names_are_the_readers(self) -> None:
        for key in ("primitive", "dtype", "cache", "backend", "strategy"):
            self.assert_names({key: UNKNOWN}, PARTS[key]["enum"])
        self.assert_names({"op": UNKNOWN}, PARTS["op_name"]["enum"])
        self.assert_names({"op": UNKNOWN}, re.findall(r"\w+", PARTS["our_ops"]["pattern"]))
        self.assert_names({"data": UNKNOWN}, PARTS["distribution"]["enum"])
        lengths = PARTS["drawn_rows"]["properties"]["lengths"]["enum"]
        self.assert_names({"segments": {"rows": 1, "lengths": UNKNOWN}}, lengths)

    def test_constants_are_the_librarys(self) -> None:
        listed = re.findall(r"^(\w+) +(\d+) to (\d+)(, a power)?", run("list").stdout, re.MULTILINE)
        described = PARTS["our_constants"]["properties"]
        self.assertEqual({name for name, *_ in listed}, set(described) - {"note"})
        for name, lowest, highest, power_of_two in listed:
            low, high = int(lowest), int(highest)
            span = {"type": "integer", "minimum": low, "maximum": high}
            powers = {"enum": [1 << bit for bit in range(63) if low <= 1 << bit <= high]}
            self.assertEqual(described[name]["anyOf"][0], powers if power_of_two else span)

    def test_every_ready_config_is_valid(self) -> None:
        paths = [*ROOT.glob("configs/*.json"), *ROOT.glob("examples/**/*.json")]
        self.assertTrue(paths)
        for path in paths:
            self.assertEqual(faults(json.loads(path.read_text(encoding="utf-8"))), [], path)

    def test_both_accept(self) -> None:
        for config in GOOD:
            self.assertEqual((refusal(config), faults(whole(config))), ("", []), config)

    def test_both_refuse(self) -> None:
        for config in BAD:
            self.assertTrue(refusal(config), config)
            self.assertTrue(faults(whole(config)), config)


if __name__ == "__main__":
    if not importlib.util.find_spec("jsonschema"):
        print("[  SKIPPED ] the Python package jsonschema is not installed")
        sys.exit(SKIPPED)
    PROGRAM = sys.argv.pop(1)
    VALIDATOR = importlib.import_module("jsonschema").Draft202012Validator(SCHEMA)
    unittest.main()
