#!/usr/bin/env python3
"""Measure the CPU time and peak memory of `compare` and `report` on long result files.

The files repeat the rows of a real one under new keys. Prints a Markdown table.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

COMMANDS = [
    "compare a.json a.json",
    "compare a.json a.json --out r.json",
    "report a.json --out r.html",
    "report a.json --out r.csv",
    "report a.json --out r.json",
]


def write_results(model: dict[str, Any], row_count: int, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(
            f'{{"format": 1, "environment": {json.dumps(model["environment"])}, "results": ['
        )
        for index, row in zip(range(row_count), itertools.cycle(model["results"])):
            key = f"{row['key']} seed={index // len(model['results'])}"
            file.write(",\n" if index else "\n")
            file.write(json.dumps({**row, "key": key}, separators=(",", ":")))
        file.write("\n]}\n")


def measure(program: Path, command: str, folder: Path) -> str:
    child = subprocess.Popen([program, *command.split()], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{command}: exit {child.returncode}")
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="reduce-bench")
    parser.add_argument("model", type=Path, help="a result file in which none of our rows fails")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    model = json.loads(options.model.read_text(encoding="utf-8"))

    columns = [["Command", "---", *(f"`{command}`" for command in COMMANDS)]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for row_count in options.rows:
            write_results(model, row_count, folder / "a.json")
            title = f"{row_count:,} rows, {(folder / 'a.json').stat().st_size / 2**20:.0f} MiB"
            figures = [measure(options.program.resolve(), line, folder) for line in COMMANDS]
            columns.append([title, "--:", *figures])
    for cells in zip(*columns, strict=True):
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
