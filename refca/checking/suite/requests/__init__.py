"""The requests that a program is sent (P2, P6, P7). All that differs between their kinds is here.

`data.py` says what the rest of the checker may ask of a request. `tables.py` and `surveys.py` write
each kind, and read it.
"""

from refca.checking.suite.requests.data import Data, Request
from refca.checking.suite.requests.surveys import SurveyData, records_request, survey_request
from refca.checking.suite.requests.tables import (
    SubsetData,
    TableData,
    labelled_request,
    plain_request,
    subset_request,
)

__all__ = [
    "KINDS",
    "Data",
    "Request",
    "data_of",
    "labelled_request",
    "plain_request",
    "records_request",
    "subset_request",
    "survey_request",
]

KINDS: dict[str, type[Data]] = {"simple": TableData, "subset": SubsetData, "multiple": SurveyData}


def data_of(request: Request) -> Data:
    return KINDS[request.get("method", "simple")](request)
