"""The requests that a program is sent (P2, P6, P7), and all that differs between methods.

`data.py` says what the rest of the checker may ask of a request. `tables.py` and `surveys.py` write
each kind, and read it.
"""

from refca.checking.suite.requests.data import Number, Request, RequestData
from refca.checking.suite.requests.surveys import SurveyData, records_request, survey_request
from refca.checking.suite.requests.tables import (
    SubsetData,
    TableData,
    labelled_request,
    plain_request,
    subset_request,
)

__all__ = [
    "DATA_BY_METHOD",
    "Number",
    "Request",
    "RequestData",
    "data_of",
    "labelled_request",
    "plain_request",
    "records_request",
    "subset_request",
    "survey_request",
]

DATA_BY_METHOD: dict[str, type[RequestData]] = {
    "simple": TableData,
    "subset": SubsetData,
    "multiple": SurveyData,
}


def data_of(request: Request) -> RequestData:
    return DATA_BY_METHOD[request.get("method", "simple")](request)
