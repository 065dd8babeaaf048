"""The textbook analysis of `examples/`, held to the reference as any other program would be."""

from examples.textbook import correspondence_analysis
from refca.checking.pytest import conformance_test
from tests.checking.harness import CASES

# It knows nothing of supplementary points, and takes its table to be a valid one.
VALID = [
    case.id
    for case in CASES
    if case.refusal == "wrong"
    and not (case.request["supplementary_rows"] or case.request["supplementary_columns"])
]

test_the_textbook = conformance_test(
    lambda request: correspondence_analysis(request["table"]), ids=VALID
)
