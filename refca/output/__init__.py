"""A result as text, JSON, CSV or a plot."""
