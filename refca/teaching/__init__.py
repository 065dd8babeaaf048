"""Worked solutions, and exercises to go with them."""

from refca.teaching.exercises import exercise
from refca.teaching.handout import Handout, explain

__all__ = ["Handout", "exercise", "explain"]
