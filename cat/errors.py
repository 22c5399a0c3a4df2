"""Failures that the user can act on. Each message names the file, the cause and the next step."""


class CatError(Exception):
    """Shown as one line, with no traceback."""

    exit_code = 1


class NothingToCheckError(CatError):
    exit_code = 2


class DamagedFileError(CatError):
    """A file in a library or workspace cannot be read as what it should be."""
