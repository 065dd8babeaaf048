import json
import os
import sys
from importlib.metadata import version

import pytest
from hypothesis import HealthCheck, Phase, settings

from refca.cli import main

# Each worker has a core to itself, so BLAS threads would only take turns.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SEEDED = {"derandomize": True, "database": None, "deadline": None}
settings.register_profile(
    "quick", max_examples=15, suppress_health_check=list(HealthCheck), **SEEDED
)
QUICK = settings.get_profile("quick")
settings.register_profile("ci", QUICK, max_examples=30)
settings.register_profile("thorough", QUICK, max_examples=330)  # a costly property takes a share
settings.register_profile("mutation", QUICK, max_examples=5, phases=[Phase.generate])
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def draws():
    """How many random tables a test that does its own drawing should try."""
    return 5 * settings().max_examples


@pytest.fixture
def refca(capsys, monkeypatch):
    """Runs the command in this process, and gives its exit status, stdout and stderr."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["refca", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    monkeypatch.setenv("COLUMNS", "80")
    return run


@pytest.fixture
def own_adapter_in_process(monkeypatch):
    """`refca check refca` calls its adapter in this process, which saves a second each time."""
    from refca.checking import adapters  # here, so that numpy loads after the setting above
    from refca.checking.adapters import peers
    from refca.checking.running.process import Adapter
    from refca.checking.running.serving import answer

    ask_process = Adapter.__call__

    def ask(adapter, request):
        if adapter.command != adapters.command("refca"):
            return ask_process(adapter, request)
        about = {"name": "refca", "version": version("refca")}
        return json.loads(answer(peers.refca, json.dumps(request), implementation=about))

    monkeypatch.setattr(Adapter, "__call__", ask)
