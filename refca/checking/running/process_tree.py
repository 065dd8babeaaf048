"""A command and every process that it starts, which are killed together and never outlive refca.

On POSIX the tree is a session, and on Windows a Job Object.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

BUFFER_BYTES = 2**20  # a reply may have hundreds of megabytes
# The commands inside cmd.exe that may open a command line. They have no file to be found.
_OF_CMD = "call cd chdir echo for if path pushd set setlocal start type"


def could_not_start(command: str | Sequence[str], status: int | None, error: str) -> bool:
    """Whether a command ended because the shell could not find or run its program."""
    if sys.platform != "win32":
        return status in (126, 127)
    if status == 9009 or (status == 1 and "is not recognized as an internal" in error):
        return True
    # cmd.exe ends with 1, as a crash does, and may speak any language. So look for the program.
    first = isinstance(command, str) and re.match(r'[\s@(]*(?:"([^"]+)"|([^\s"&|<>]+))', command)
    if status != 1 or not first:
        return False
    program = os.path.expandvars(first[1] or first[2])
    return not (
        program.lower() in _OF_CMD.split() or shutil.which(program) or Path(program).is_file()
    )


if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER

    CREATE_SUSPENDED = 0x4
    JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("time_limits", LARGE_INTEGER * 2),
            ("flags", DWORD),
            ("working_set_limits", ctypes.c_size_t * 2),
            ("process_limit", DWORD),
            ("affinity", ctypes.c_size_t),
            ("priorities", DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory_limits", ctypes.c_size_t * 4),
        )

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateJobObjectW.restype = HANDLE

    def _require(success: int | None) -> None:
        """Raise the error of a Windows call that returned 0."""
        if not success:
            raise ctypes.WinError(ctypes.get_last_error())

    class ProcessTree:
        """A command in a Job Object. Windows kills the job's processes when its handle closes."""

        def __init__(self, command: str | Sequence[str]) -> None:
            self._job = _kernel32.CreateJobObjectW(None, None)
            _require(self._job)
            job, limits = HANDLE(self._job), _JobLimits(flags=JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
            _require(
                _kernel32.SetInformationJobObject(
                    job,
                    JOB_OBJECT_EXTENDED_LIMIT_INFORMATION,
                    ctypes.byref(limits),
                    ctypes.sizeof(limits),
                )
            )
            # The command starts suspended, so that it has no child before it is in the job.
            self.process = subprocess.Popen(
                command,
                BUFFER_BYTES,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                shell=isinstance(command, str),
                creationflags=CREATE_SUSPENDED,
            )
            handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, self.process.pid)
            try:
                _require(_kernel32.AssignProcessToJobObject(job, HANDLE(handle)))
                ctypes.WinDLL("ntdll").NtResumeProcess(HANDLE(handle))
            except BaseException:
                self.process.kill()
                raise
            finally:
                _winapi.CloseHandle(handle)

        def kill(self) -> None:
            _kernel32.TerminateJobObject(HANDLE(self._job), 1)
            _winapi.CloseHandle(self._job)

else:
    # A shell starts a guard in the command's session, and then becomes the command. The guard waits
    # on a pipe from refca, and kills the session when that closes: so nothing outlives refca, even
    # if it is interrupted in the middle of starting the command, or killed.
    _GUARDED = """
(
  (trap '' HUP INT TERM; read _ < /dev/fd/{lifeline}; pkill -KILL -s $$; kill -s KILL 0) &
) < /dev/null > /dev/null 2>&1
exec "$@"
"""

    class ProcessTree:
        """A command in a session of its own. A string runs in a shell."""

        def __init__(self, command: str | Sequence[str]) -> None:
            lifeline, self._held_end = os.pipe()
            words = ["/bin/sh", "-c", command] if isinstance(command, str) else command
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _GUARDED.format(lifeline=lifeline), "sh", *words],
                BUFFER_BYTES,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
                pass_fds=[lifeline],
            )
            os.close(lifeline)

        def kill(self) -> None:
            """Kill every process in the adapter's session."""
            session = self.process.pid
            with suppress(FileNotFoundError):  # for children that lead a group, as `timeout` does
                subprocess.run(["pkill", "-KILL", "-s", str(session)], capture_output=True)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(session, signal.SIGKILL)
            os.close(self._held_end)
