"""Files for the reader's tests, written on one line with / between their lines."""

import ast
import io
import re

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
    words = re.findall(r"give (\w+=.*?)(?:; if|; for| \(for| if | or \w+=|\. [A-Z]|$)", message)
    return keywords(words[way])


def pasted(error):
    """The keywords with which a message ends."""
    return keywords(str(error).rpartition(" give ")[2])


def keywords(text):
    call = ast.parse(f"f({text})", mode="eval").body
    return {each.arg: ast.literal_eval(each.value) for each in call.keywords}
