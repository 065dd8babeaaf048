"""What tests that run a command need to work on POSIX and on Windows."""

import multiprocessing
import os
import signal
import sys

import pytest

from refca.cli import main
from refca.errors import command_line as command_line

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell or signals")


def started(folder, *words, on_one_core=False):
    """`refca` in a process of its own, which writes both its streams to `folder`/output.

    The process is forked from a server that has loaded the libraries, which saves a second.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "refca.cli.check.steps"])
    process = context.Process(target=_run, args=(folder, words, on_one_core), daemon=True)
    process.start()
    return process


def _run(folder, words, on_one_core):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if on_one_core:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with (folder / "output").open("w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    sys.argv = ["refca", *map(str, words)]
    main()
