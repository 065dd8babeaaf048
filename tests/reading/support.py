"""Files for the reader's tests, written on one line with / between their lines."""

import ast
import io
import re
import shlex

import pytest

import refca


def read(text, **options):
    data = text if isinstance(text, bytes) else text.replace("/", "\n").encode()
    return refca.read_table(io.BytesIO(data), **options)


def cells(table):
    return table.to_frame().to_numpy().tolist()


def contents(table):
    return list(table.row_labels), list(table.column_labels), cells(table)


def refusal(text, **options):
    with pytest.raises(refca.InputError) as caught:
        read(text, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def advised(message, way=0):
    """The keywords of a message's first way out, or of a later one."""
    words = re.findall(
        r"give ((?:--|\w+=).*?)(?:; if|; for| \(for| if | or --|\. [A-Z]|$)", message
    )
    if not (words := words[way]).startswith("--"):
        call = ast.parse(f"f({words})", mode="eval").body
        return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    options, words = {}, shlex.split(words)
    while words:
        name = words.pop(0).removeprefix("--").replace("-", "_")
        if name.startswith("drop"):
            options.setdefault(name + "s", []).append(words.pop(0))
        else:
            options[name] = words.pop(0) if name == "decimal" else True
    return options


def pasted(error):
    """The keywords with which a message ends."""
    call = ast.parse(f"f({str(error).rpartition(' give ')[2]})", mode="eval").body
    return {each.arg: ast.literal_eval(each.value) for each in call.keywords}
