"""A Python function as an adapter: it takes a request and returns the body of a reply."""

import json
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import ujson
from numpy.typing import NDArray

Implementation = Callable[[dict[str, Any]], Mapping[str, object]]


def answer(implementation: Implementation, request: str, /, **about: object) -> str:
    """The JSON reply of a function to a JSON request, with the keys of `about` added.

    An exception is a refusal, NotImplementedError means unsupported, and arrays become lists.
    """
    parsed = json.loads(request)
    id = parsed["id"]
    with redirect_stdout(sys.stderr), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        warnings.simplefilter("always", UserWarning)
        try:
            reply = implementation(parsed)
        except NotImplementedError as error:
            reply = {"unsupported": str(error)}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}".removesuffix(": ")}
    if caught:
        about["warnings"] = [str(warning.message) for warning in caught]
    return ujson.dumps({**reply, **about, "id": id}, default=_plain)


@dataclass(frozen=True)
class _Floats:
    """Finite floats for orjson to write, which is far quicker than a list but would lose a NaN."""

    values: NDArray[np.float64]

    def __json__(self) -> bytes:
        return orjson.dumps(np.ascontiguousarray(self.values), option=orjson.OPT_SERIALIZE_NUMPY)


def _plain(value: Any) -> object:
    """A value that JSON does not know, such as an array or a Fraction, as one that it does."""
    if not hasattr(value, "__array__"):
        return float(value)
    array = np.asarray(value)
    if array.dtype.kind == "c":
        raise TypeError("the reply holds complex numbers, where it should hold real ones")
    if array.dtype.kind != "f":
        return array.tolist()
    with np.errstate(over="ignore"):
        floats = array.astype(float, copy=False)  # `tolist` would leave a long double as it is
    return _Floats(floats) if floats.ndim and np.isfinite(floats).all() else floats.tolist()


def serve(implementation: Implementation, **about: str) -> None:
    """Answer the requests on standard input until it ends. `about` is the name and the version."""
    for request in sys.stdin:
        print(answer(implementation, request, implementation=about), flush=True)
