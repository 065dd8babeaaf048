"""Worked solutions, and exercises to go with them."""

from refca.teaching.exercises import exercise

__all__ = ["exercise"]
