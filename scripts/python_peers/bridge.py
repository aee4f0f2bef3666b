"""The harness, through ctypes. harness/peers/python/bridge.h has the contracts."""

import ctypes
import json
import os
import traceback
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from .case import Case

Row = dict[str, Any]
# Takes the address of the first input element and those of the outputs.
Call = Callable[[int, Any], object]

_CALL = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(c_void_p), c_void_p)
_TAKE_OFFSETS = ctypes.CFUNCTYPE(None, c_void_p)
_PREPARE = ctypes.CFUNCTYPE(None, c_char_p)
_HANDLE = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class _Entrant(ctypes.Structure):
    _fields_ = [
        ("strategy", c_char_p),
        ("plan", c_char_p),
        ("checked", _CALL),
        ("timed", _CALL),
        ("take_offsets", _TAKE_OFFSETS),
    ]


class _Script(ctypes.Structure):
    _fields_ = [
        ("natives", POINTER(c_char_p)),
        ("native_count", c_size_t),
        ("with_modules", c_bool),
        ("prepare", _PREPARE),
        ("handle", _HANDLE),
    ]


@dataclass(frozen=True)
class Entrant:
    strategy: str
    plan: str
    checked: Call
    timed: Call
    take_offsets: Callable[[int], None]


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

    def trial(self, entrants: Sequence[Entrant]) -> list[Row]:
        """The entrants' rows, then the natives'."""
        table = (_Entrant * len(entrants))()
        for i, one in enumerate(entrants):
            calls = (
                self._callback(one.checked),
                self._callback(one.timed),
                _TAKE_OFFSETS(one.take_offsets),
            )
            table[i] = _Entrant(one.strategy.encode(), one.plan.encode(), *calls)
        count = c_size_t(len(entrants))
        reply = self._library.bridge_trial(self._handle, table, count)
        if reply is None:
            raise DeviceLostError
        rows: list[Row] = json.loads(reply)
        return rows

    def offsets(self, case: Case) -> Any:
        """The case's own, in a buffer on the host."""
        offsets = (ctypes.c_int64 * (case.rows + 1))()
        self._library.bridge_offsets(self._handle, offsets)
        return offsets

    def report(self, row: Row) -> None:
        self._library.bridge_report(self._handle, json.dumps(row).encode())

    def report_absent(self, strategy: str, reason: str, failed: bool = False) -> None:
        self._library.bridge_report_absent(
            self._handle, strategy.encode(), c_bool(failed), reason.encode()
        )


class Script(Protocol):
    natives: Sequence[str]
    with_modules: bool

    def prepare(self, cases: Sequence[Case]) -> None: ...

    def handle(self, contest: Contest, case: Case) -> None: ...


def run(path: Path, arguments: Sequence[str], script: Script) -> int:
    """Gives the exit code."""
    library = ctypes.CDLL(str(path))
    library.bridge_trial.restype = c_char_p

    def prepare(cases_json: bytes) -> None:
        script.prepare([Case(**fields) for fields in json.loads(cases_json)])

    def handler(handle: int, case_json: bytes) -> None:
        contest = Contest(library, handle)
        try:
            script.handle(contest, Case(**json.loads(case_json)))
        except DeviceLostError:
            pass
        except Exception:
            # ctypes would print it and carry on as if all were well.
            contest.report_absent("peers.py", traceback.format_exc(), failed=True)

    words = [os.fsencode(word) for word in ("peers.py", *arguments)]
    argv = (c_char_p * (len(words) + 1))(*words)
    natives = (c_char_p * len(script.natives))(*(name.encode() for name in script.natives))
    table = _Script(natives, len(natives), script.with_modules, _PREPARE(prepare), _HANDLE(handler))
    return int(library.bridge_main(len(words), argv, ctypes.byref(table)))
