#!/usr/bin/env python3
"""Checks and times PyTorch, CuPy and NumPy on a config's cases, as reduce-bench does its own."""

import argparse
import contextlib
import importlib
import sys
from pathlib import Path

from python_peers import bridge, contest

BRIDGE = "lib/libpython_bridge.so"
RUN_OPTIONS = """\
These options of a run apply too; see reduce-bench --help:
  --out FILE, --backend B, --filter REGEX, --allow-code, --check-only, --dry-run,
  --precision PERCENT, --max-seconds S, --no-ceiling"""


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(
        usage="%(prog)s CONFIG [--out FILE] [options]",
        description=__doc__,
        epilog=RUN_OPTIONS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--peer",
        action="append",
        choices=[*contest.LIBRARIES, *contest.MODULES],
        help="only this library; repeatable",
    )
    parser.add_argument(
        "--with-auto",
        action="store_true",
        help="also time our `auto`, and CUB or rocPRIM, in turns with the peers",
    )
    parser.add_argument(
        "--build",
        type=Path,
        default=root if (root / BRIDGE).exists() else root / "build",
        metavar="FOLDER",
        help="where reduce-bench was built",
    )
    options, run_arguments = parser.parse_known_args()
    if not (options.build / BRIDGE).exists():
        parser.error(f"{options.build / BRIDGE} is missing; `scripts/run --help` builds it")
    names = options.peer and list(dict.fromkeys(options.peer))
    # Before the harness, which could load an older libstdc++ than theirs. A failure recurs, and is
    # reported, with each case.
    for name in contest.LIBRARIES:
        if not names or name in names:
            with contextlib.suppress(Exception):
                importlib.import_module(name)
    script = contest.Script(names, options.with_auto)
    return bridge.run((options.build / BRIDGE).resolve(), run_arguments, script)


if __name__ == "__main__":
    sys.exit(main())
