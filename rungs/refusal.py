"""Why a file was not read. A message gives the cause and the next step; the caller adds the file's name."""


class RefusalError(Exception):
    """The file cannot be read as it is."""


class UnrecognisedError(RefusalError):
    """The bytes are of no type that a rung reads."""
