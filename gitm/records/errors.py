"""Expected failures. The message gives the cause and the fix, and the command line prints it with no traceback."""


class GitmError(Exception):
    exit_status: int


class InputError(GitmError):
    """What the user typed or pointed at cannot be used."""

    exit_status = 2


class InfrastructureError(GitmError):
    """A server, a model or a download failed."""

    exit_status = 3
