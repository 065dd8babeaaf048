"""Sending cases to a program, and collecting the verdicts of the run."""
