"""The part of `conformance/case.schema.json` that follows from the table of quantities."""

import json

from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.requests import DATA_BY_METHOD
from refca.results.methods import Method
from refca.results.quantities import SUPPLEMENTARY, Quantity

PATH = FOLDER / "case.schema.json"


def fresh_schema() -> str:
    """The text of the file, with what it says of the expected values brought up to date."""
    schema = json.loads(PATH.read_bytes())
    schema["$defs"] |= {name: _of_part(kind.method, "") for name, kind in DATA_BY_METHOD.items()}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _of_part(method: Method, part: str) -> dict[str, object]:
    """The schema of one part of the expected values, such as "rows"; of the whole, for ""."""
    own = [quantity for quantity in method.vocabulary.values() if quantity.part == part]
    properties: dict[str, object] = {quantity.name: _of_quantity(quantity) for quantity in own}
    required = [quantity.name for quantity in own if _is_required(quantity)]
    if not part:
        parts = {name: _of_part(method, name) for name in method.parts}
        properties |= parts
        required += [n for n in parts if parts[n]["required"] and n not in SUPPLEMENTARY.values()]
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _of_quantity(quantity: Quantity) -> dict[str, str]:
    shape = ("number", "list", "grid")[len(quantity.dimensions)]
    if quantity.part and quantity.may_be_undefined:  # others are null only on null axes
        shape += "_or_null" if shape == "number" else "_with_nulls"
    return {"description": quantity.clause, "$ref": f"#/$defs/{shape}"}


def _is_required(quantity: Quantity) -> bool:
    """Whether each case must store a quantity: not if it follows from the table or the axes."""
    return quantity.is_stored and not (quantity.is_by_cell or quantity.is_derived)
