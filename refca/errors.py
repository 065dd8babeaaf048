"""What refca raises when it refuses its input."""


class InputError(ValueError):
    """The input is wrong or ambiguous. The message names the place and the cause."""


class LimitError(InputError):
    """The input is valid, but past a stated limit."""
