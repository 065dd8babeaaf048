"""Finding cases by level and id, and reading those that users saved."""

import json
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from refca.checking.suite.case import FORMAT, LEVELS, Case
from refca.checking.suite.json_files import FOLDER, read_json
from refca.checking.suite.shapes import flaws_of_shape
from refca.errors import InputError, require_choice


def suite(levels: Sequence[str] = (), ids: Sequence[str] = ()) -> list[Case]:
    """The cases of some levels, or whose ids match some patterns; by default, all of them.

    A pattern that ends in .json names a file that holds a case.
    """
    for level in levels:
        require_choice("a level", level, LEVELS)
    stored = set(stored_ids().values())
    # The suite's own files are held to their schema by refca's tests, and not again on each run.
    found = [_stored(path) if path in stored else load_case(path) for path in case_files(ids)]
    cases = [case for case in found if not levels or case.level in levels]
    if not cases:
        raise InputError("no case has both that level and that id")
    if twice := [id for id, count in Counter(case.id for case in cases).items() if count > 1]:
        raise InputError(f"two cases have the id {twice[0]!r}: change it in one of them")
    return sorted(cases, key=lambda case: (case.level, case.id))


def stored_ids() -> dict[str, Path]:
    paths = sorted(FOLDER.glob("cases/*/*.json"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def case_files(ids: Sequence[str]) -> list[Path]:
    stored = stored_ids()
    paths = []
    for pattern in ids or ["*"]:
        matches = [path for id, path in stored.items() if fnmatchcase(id, pattern)]
        if not matches and not pattern.endswith(".json"):
            raise InputError(f"no case has an id like {pattern!r}; --list shows them")
        paths += matches or [Path(pattern)]
    return list(dict.fromkeys(paths))


def load_case(path: Path) -> Case:
    """A case that a user saved, and may have edited."""
    fields = read_json(path, "case", FORMAT)
    if flaw := next(flaws_of_shape(fields), None):
        raise InputError(f"{path} is no case file: {flaw}")
    return Case(**fields)


def _stored(path: Path) -> Case:
    fields = json.loads(path.read_bytes())
    del fields["format"]
    return Case(**fields)
