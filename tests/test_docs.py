"""The examples of the README, the manual and the spec are run, and their links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[dsc]*/*.md")])
RUN_THE_SUITE = "README", "checking"  # the pages whose examples run every case
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def run(command, refca):
    """The exit status, stdout and stderr of a line of the manual.

    A `refca` command that needs the shell only to save its output runs in this process, which
    spares it the loading of its libraries.
    """
    line, _, target = command.partition(" > ")
    program, *words = shlex.split(line)
    if program == "refca" and not re.search(r"[|<>;&$`]", line + target):
        status, out, err = refca(*words)
        if target and target != "/dev/null":
            Path(target).write_text(out, encoding="utf-8")
        return status, "" if target else out, err
    if os.name != "posix" and program != "python":
        pytest.skip(f"needs a POSIX shell: {command}")
    done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def installed(monkeypatch):
    """`python` and `refca` are those of this environment."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def test_the_command_is_installed(installed):
    assert "analyze" in subprocess.check_output("refca --help", shell=True, encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.slow] * (page.stem in RUN_THE_SUITE))
        for page in PAGES
        if blocks(page, "(?:console|pycon)")
    ],
)
@pytest.mark.usefixtures("own_adapter_in_process")
def test_the_examples_give_what_they_show(page, refca, installed, tmp_path, monkeypatch):
    for folder in "examples", "conformance":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("cases"))
    monkeypatch.chdir(tmp_path)
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        status, out, err = run(command, refca)
        assert status == int("FAILED" in shown or "should be" in shown), (command, err)
        if shown:
            assert doctest.OutputChecker().check_output(shown, out, doctest.ELLIPSIS), command

    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@each_page
def test_the_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_figures_file_of_the_manual_is_the_example():
    (shown,) = blocks(ROOT / "docs" / "commands.md", "json")
    assert shown == (ROOT / "examples" / "figures.json").read_text(encoding="utf-8")
