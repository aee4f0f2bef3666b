"""The harness, through ctypes. harness/peers/python/bridge.h has the contracts."""

import ctypes
import json
import os
import traceback
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .case import Case

Row = dict[str, Any]
# Takes the address of the first input element and those of the outputs.
Call = Callable[[int, Any], object]

_CALL = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(c_void_p), c_void_p)
_HANDLER = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class _Entrant(ctypes.Structure):
    _fields_ = [("strategy", c_char_p), ("plan", c_char_p), ("checked", _CALL), ("timed", _CALL)]


@dataclass(frozen=True)
class Entrant:
    strategy: str
    plan: str
    checked: Call
    timed: Call


class DeviceLostError(Exception):
    """The harness reports it, and ends the run."""


def describe(error: Exception) -> str:
    """The first line: CUDA's errors come with paragraphs of advice."""
    return f"{type(error).__name__}: {error}".splitlines()[0]


class Contest:
    """The harness's side of one case."""

    def __init__(self, library: ctypes.CDLL, handle: int) -> None:
        self._library = library
        self._handle = c_void_p(handle)

    def _callback(self, call: Call) -> Any:
        def guarded(_context: int, first: int, outputs: Any, _stream: int) -> int:
            try:
                call(first, outputs)
            except Exception as error:
                return int(self._library.bridge_fail(describe(error).encode()))
            return 0

        return _CALL(guarded)

    def trial(self, entrants: Sequence[Entrant], with_auto: bool) -> list[Row]:
        table = (_Entrant * len(entrants))()
        for i, one in enumerate(entrants):
            calls = self._callback(one.checked), self._callback(one.timed)
            table[i] = _Entrant(one.strategy.encode(), one.plan.encode(), *calls)
        count = c_size_t(len(entrants))
        reply = self._library.bridge_trial(self._handle, table, count, c_bool(with_auto))
        if reply is None:
            raise DeviceLostError
        rows: list[Row] = json.loads(reply)
        return rows

    def report(self, row: Row) -> None:
        self._library.bridge_report(self._handle, json.dumps(row).encode())

    def report_absent(self, strategy: str, reason: str, failed: bool = False) -> None:
        self._library.bridge_report_absent(
            self._handle, strategy.encode(), c_bool(failed), reason.encode()
        )


def run(path: Path, arguments: Sequence[str], handle_case: Callable[[Contest, Case], None]) -> int:
    """Gives the exit code."""
    library = ctypes.CDLL(str(path))
    library.bridge_trial.restype = c_char_p

    def handler(handle: int, case_json: bytes) -> None:
        contest = Contest(library, handle)
        try:
            handle_case(contest, Case(**json.loads(case_json)))
        except DeviceLostError:
            pass
        except Exception:
            # ctypes would print it and carry on as if all were well.
            contest.report_absent("peers.py", traceback.format_exc(), failed=True)

    words = [os.fsencode(word) for word in ("peers.py", *arguments)]
    argv = (c_char_p * (len(words) + 1))(*words)
    return int(library.bridge_main(len(words), argv, _HANDLER(handler)))
