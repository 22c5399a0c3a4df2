"""Failures that the user can act on. Each message names the file, the cause and the next step."""

import contextlib
import errno
from collections.abc import Iterator

from rungs.refusal import RefusalError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class CatError(Exception):
    """Shown as one line, with no traceback."""

    exit_code = 1


class NothingToCheckError(CatError):
    exit_code = 2


class DamagedFileError(CatError):
    """A file in a library or workspace cannot be read as what it should be."""


class ConflictError(DamagedFileError):
    """A merge left both sides in a file. Only a person can choose, so nothing may mend or replace it."""


def explain(error: OSError) -> str:
    step = "free some disk space" if error.errno in NO_ROOM else "check the path and its permissions"
    return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}; {step}"


@contextlib.contextmanager
def as_cat_errors() -> Iterator[None]:
    """What the system or a rung refuses is the user's to put right too."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CatError(explain(error)) from error
    except RefusalError as error:
        raise CatError(str(error)) from error
