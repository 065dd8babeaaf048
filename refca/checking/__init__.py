"""Checking other implementations, and printed figures, against the exact back-end."""
