"""What a result asks of a back-end."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Protocol

from refca.language.notes import Note
from refca.tables.indicator import SurveyProblem

if TYPE_CHECKING:  # so that mypy and an editor can follow a quantity into each back-end
    from mpmath import mpf

    from refca.exact import formulas as exact
    from refca.exact import survey_formulas as exact_survey
    from refca.floating import formulas as floating
    from refca.floating import survey_formulas as floating_survey

type Number = Fraction | mpf | float

type AnalysisFormulas = exact.Analysis | floating.Analysis
type SurveyFormulas = exact_survey.SurveyAnalysis | floating_survey.SurveyAnalysis
type CloudFormulas = exact.Cloud | floating.Cloud
type PointFormulas = exact.Points | floating.Cloud | floating.SupplementaryPoints


class Solution(Protocol):
    """One back-end's work on one problem."""

    @property
    def backend(self) -> Literal["exact", "float"]: ...
    @property
    def digits(self) -> int | None: ...
    @property
    def tolerance(self) -> Fraction: ...
    @property
    def notes(self) -> list[Note]: ...

    @property
    def analysis(self) -> AnalysisFormulas:
        """The back-end's formulas for the table. Read them only inside `evaluate`."""

    def survey_analysis(self, problem: SurveyProblem) -> SurveyFormulas:
        """The back-end's formulas for a survey. Read them only inside `evaluate`."""

    def evaluate(self, key: Hashable, formula: Callable[[], object]) -> Any:
        """The value of a formula, in the numbers that users get. `key` names the value.

        The exact back-end may call the formula again at a higher precision.
        """

    def as_float(self) -> Solution:
        """The same solution, with each value in float64."""

    def require_time_for(self, count: int) -> None:
        """Refuse at once if so many values would be past the back-end's limit."""
