import sys

import pytest

from tests.shell import command_line


@pytest.fixture
def script(tmp_path):
    def command(code):
        (tmp_path / "script.py").write_text(code, encoding="utf-8")
        return "--command", command_line(sys.executable, str(tmp_path / "script.py"))

    return command
