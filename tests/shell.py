"""What tests that run a command need to work on POSIX and on Windows."""

import shlex
import subprocess
import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell or signals")


def command_line(*words):
    """The words as one command for this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(list(map(str, words)))
