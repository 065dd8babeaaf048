import shlex
import sys

import pytest


@pytest.fixture
def script(tmp_path):
    def command(code):
        (tmp_path / "script.py").write_text(code, encoding="utf-8")
        return "--command", shlex.join([sys.executable, str(tmp_path / "script.py")])

    return command
