"""An adapter as a child process that cannot hang, flood or outlive the run (P1, P4)."""

import json
import math
import os
import queue
import re
import subprocess
import threading
import time
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from contextlib import suppress

import orjson

from refca.checking.running.process_tree import ProcessTree, could_not_start
from refca.checking.suite.json_files import REPLY_DECODER
from refca.checking.suite.requests import Request, data_of
from refca.errors import InputError

SECONDS_TO_DIE = 5  # after a kill, past which the run goes on without waiting
STDERR_BYTES = 2**18  # how much is kept: Java prints up to 1,024 frames below an error

_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# A frame of a stack trace, or a line that a runtime prints with every crash.
_STACK = re.compile(
    r"""\s+(at |File "|\d+: |from |\.\.\. \d+ )|[\s^~{}]*$|Traceback |stack backtrace:"""
    r"|Node\.js v|\(Use `node |note: .*RUST_BACKTRACE|Execution halted"
)
_ERROR = re.compile(r"(?!\s).*(error|exception|panic|fatal)", re.IGNORECASE)


class AdapterError(Exception):
    """The adapter gave no proper reply. The arguments are what happened, and the evidence."""


class AdapterTimeout(AdapterError):
    """The adapter gave no reply in time."""


class Adapter:
    """Sends requests to a command, which it starts when first asked and again after a break."""

    def __init__(self, command: str | Sequence[str], timeout: float) -> None:
        self.command = command
        self.timeout = timeout
        self.has_replied = False
        self._child: _Child | None = None

    def __call__(self, request: Request) -> dict[str, object]:
        child = self._child = self._child or _Child(self.command)
        # Room for every quantity at 50 digits, many times over.
        limit = 2**24 + 2000 * math.prod(data_of(request).shape)
        try:
            if (line := child.exchange(json.dumps(request), self.timeout, limit)) is None:
                hint = "" if self.has_replied else "; does it flush after each line?"
                what = f"the adapter gave no reply in {self.timeout:g} s{hint}"
                raise AdapterTimeout(what, child.error())
            reply = _parse(line, request["id"])
        except AdapterError:
            self.close(patience=0)
            status, error = child.process.returncode, child.error()
            if not self.has_replied and could_not_start(self.command, status, error):
                raise InputError(f"cannot start the adapter: {error}") from None
            raise
        self.has_replied = True
        return reply

    def close(self, patience: float = 1) -> None:
        if self._child:
            child, self._child = self._child, None
            child.stop(patience)


def error_in(stderr: str) -> str:
    """The lines of standard error that say what went wrong, without colours or stack frames.

    Those are the last lines that name an error, each with the next, and the last lines of all.
    """
    lines = [line for line in _COLOUR.sub("", stderr).splitlines() if not _STACK.match(line)]
    errors = [index for index, line in enumerate(lines) if _ERROR.match(line)][-3:]
    shown = {*errors, *(index + 1 for index in errors), *range(len(lines))[-3:]}
    return " / ".join(line.strip()[:200] for index, line in enumerate(lines) if index in shown)


def _decode(line: bytes) -> object:
    """The JSON of a line, as a file of replies would give it. orjson is only a quicker way."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # as it is for NaN, which a reply may hold
        return REPLY_DECODER.decode(line.decode(errors="replace"))


def _parse(line: bytes, id: str) -> dict[str, object]:
    try:
        reply = _decode(line.removeprefix(BOM_UTF8))
    except ValueError, RecursionError:
        reply = None
    start = repr(line[:120].decode(errors="replace").strip())
    if not isinstance(reply, dict):
        raise AdapterError(
            "the adapter printed a line that is no JSON object; logs go to stderr", start
        )
    if reply.get("id") != id:
        raise AdapterError("the adapter's reply does not repeat the id of the request", start)
    return reply


class _Child:
    """One process of an adapter. Threads read and write, so that no full pipe blocks the run."""

    def __init__(self, command: str | Sequence[str]) -> None:
        self._tree = ProcessTree(command)
        self.process = process = self._tree.process
        assert process.stdin and process.stdout and process.stderr
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        self._errors = b""  # the end of standard error
        self._threads: list[threading.Thread] = []
        self._listener = self._spawn(self._listen)

    def _spawn(self, work: Callable[[], object]) -> threading.Thread:
        def quietly() -> None:
            with suppress(OSError, ValueError):  # the pipe has closed, as `exchange` finds out
                work()

        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=quietly, daemon=True))
        self._threads[-1].start()
        return self._threads[-1]

    def _listen(self) -> None:
        """Keep the end of standard error, and drain the rest."""
        while chunk := os.read(self._stderr.fileno(), 2**16):
            self._errors = (self._errors + chunk)[-STDERR_BYTES:]

    def exchange(self, request: str, timeout: float, limit: int) -> bytes | None:
        """Send a request, and return the next line that is not blank, or None after `timeout`.

        The line must have under `limit` bytes.
        """
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def write() -> None:
            self._stdin.write(request.encode() + b"\n")
            self._stdin.flush()

        def read() -> None:
            while (line := self._stdout.readline(limit)) in (b"\n", b"\r\n"):
                pass
            lines.put(line)

        self._spawn(write)
        self._spawn(read)
        try:
            line = lines.get(timeout=timeout)
        except queue.Empty:
            return None
        if len(line) == limit:
            raise AdapterError("the adapter flooded its output", f"a line of over {limit:,} bytes")
        if not line:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(1)
            self._listener.join(1)
            evidence = f"exit status {self.process.returncode}; {self.error()}"
            raise AdapterError("the adapter ended without a reply", evidence)
        return line

    def error(self) -> str:
        """What the adapter's standard error says went wrong, for a report."""
        return error_in(self._errors.decode(errors="replace")) or "no message on stderr"

    def stop(self, patience: float) -> None:
        """Close the input, give the adapter `patience` seconds to end, and kill what is left."""
        try:
            self._spawn(self._stdin.close)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
        finally:
            self._tree.kill()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(SECONDS_TO_DIE)
        deadline = time.monotonic() + 1
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        if not any(thread.is_alive() for thread in self._threads):  # else closing would block
            self._stdout.close()
            self._stderr.close()
