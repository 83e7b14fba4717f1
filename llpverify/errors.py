"""The one exception that stands for a user's mistake, and not for a bug."""


class InputError(ValueError):
    """Bad input. The message names the cause, and a command prints it and exits with 2."""
