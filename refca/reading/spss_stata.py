"""The data files of SPSS and Stata, which pyreadstat reads."""

import io
from collections import Counter

import pandas as pd

from refca.errors import InputError
from refca.reading.grid import require_cells, text_of

SPSS = b"$FL2", b"$FL3"
# Up to Stata 12, a file begins with its version, its byte order and a 1.
STATA = b"<stata_dta>", *(bytes([v, order, 1]) for v in range(104, 116) for order in (1, 2))


def read_spss_or_stata(data: bytes, encoding: str | None) -> pd.DataFrame:
    """The codes, with declared missing values as NaN, and the value labels in `attrs`."""
    import pyreadstat

    read = pyreadstat.read_sav if data.startswith(SPSS) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(data), encoding=encoding, metadataonly=True)
        require_cells((about.number_rows or 0) * (about.number_columns or 0))
        frame: pd.DataFrame = read(io.BytesIO(data), encoding=encoding)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"the SPSS or Stata file cannot be read: {error}") from None
    narrow = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    frame = frame.astype({name: "float32" for name in narrow if frame[name].dtype == float})
    frame.index = pd.RangeIndex(1, len(frame) + 1)  # as the two programs number their cases
    frame.attrs["value_labels"] = value_labels = {}
    for name, labels in about.variable_value_labels.items():
        uses = Counter(labels.values())  # two codes are two categories, even under one label
        value_labels[name] = {
            code: text_of(label if label and uses[label] == 1 else f"{label} ({text_of(code)})")
            for code, label in labels.items()
        }
    return frame
