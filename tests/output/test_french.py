import re
import tomllib
from collections import defaultdict
from importlib.resources import files

import pytest
from typer.main import get_command

from refca.cli import app
from refca.invariants import INVARIANTS
from refca.language.notes import Note
from refca.language.phrasebook import Phrasebook


def phrases(tree):
    for each in tree.values():
        yield from phrases(each) if isinstance(each, dict) else [each]


def french(name):
    return list(phrases(tomllib.loads(files("refca.language").joinpath(name).read_text("utf-8"))))


def test_every_command_but_check_takes_a_language():
    commands = get_command(app).commands
    english = [x for x in commands if not any("--lang" in each.opts for each in commands[x].params)]
    assert english == ["check"]


@pytest.mark.parametrize("name", ["fr.toml", "causes.fr.toml"])
def test_french_has_its_own_quotes_and_unbreakable_spaces(name):
    for phrase in french(name):
        spans = Phrasebook("fr")._spans(" ".join(phrase.split()), defaultdict(lambda: "x"))
        words = "".join(span if isinstance(span, str) else "x" for span in spans)
        fault = r"""['"“”]|(?<!\xa0)[:;?!%»]|«(?!\xa0)"""
        assert not re.search(fault, words.replace("ca::mjca", "")), words


def test_a_cause_has_no_colon_since_it_follows_one():
    assert [cause for cause in french("causes.fr.toml") if ":" in cause] == []


def test_labels_are_in_guillemets():
    note = Note("empty_row", count=2, labels=["l'été", "b"])
    assert note.said(Phrasebook("fr")).endswith("«\xa0l'été\xa0», «\xa0b\xa0».")


def test_verify_reports_in_french(refca):
    status, out, _ = refca("verify", "examples/clients.csv", "--axes", 1, "--lang", "fr")
    assert (status, "Vérifié\xa0: sur le premier axe" in out) == (0, True)
    for statement in (each.statement for each in INVARIANTS):
        assert statement not in out
        assert Phrasebook("fr").cause(statement) != statement
