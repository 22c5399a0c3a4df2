"""The process in which files are parsed. It runs the tasks that it is sent, and may be killed at any moment."""

import contextlib
import fcntl
import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
from multiprocessing.connection import Connection

from msgspec import Struct

from cat.errors import NO_ROOM, CatError, explain
from rungs.refusal import RefusalError, UnrecognisedError
from rungs.request import as_text

OUT_OF_MEMORY = "reading it ran out of memory; if you trust the file, raise `memory_bytes` under [limits] in cat.toml"
LONGEST_ALARM = 2**31 - 1
SHORTEST_BEAT = 0.05
"""Seconds. Setting the alarm is a costly system call in a virtual machine."""

_patience = 0
_last_beat = 0.0


class Failure(Struct):
    reason: str
    undetermined: bool = False


def heartbeat() -> None:
    """Put off the alarm. Nothing handles it, so it kills the process even deep inside a C library."""
    global _last_beat
    if (now := time.monotonic()) - _last_beat > SHORTEST_BEAT:
        _last_beat = now
        signal.alarm(min(_patience, LONGEST_ALARM))


def failure_of(error: Exception) -> Failure:
    if isinstance(error, RefusalError | CatError):
        reason = str(error)
    elif isinstance(error, MemoryError) or (isinstance(error, ImportError) and "failed to map segment" in str(error)):
        reason = OUT_OF_MEMORY
    elif isinstance(error, ImportError):
        reason = f"its reader could not be loaded ({error}); the file is not at fault, so run `cat doctor`"
    elif isinstance(error, OSError) and error.errno in NO_ROOM:
        reason = f"its entry could not be written ({error.strerror}); free some disk space and ingest it again"
    elif isinstance(error, OSError) and error.strerror:
        reason = explain(error)
    else:
        reason = f"it could not be read ({type(error).__name__}: {error}); if it opens elsewhere, save a new copy"
    return Failure(as_text(" ".join(reason.split())), isinstance(error, UnrecognisedError))


def serve() -> None:
    global _patience
    descriptor, _patience, memory = map(int, sys.argv[1:])
    _die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS does not enforce this one, and a lower hard limit cannot be raised.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    # A reading is millions of small objects without cycles; the default threshold would rescan them constantly.
    gc.set_threshold(200_000)
    with Connection(descriptor) as connection, contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            connection.send(_run(connection.recv_bytes()))


def _run(task: bytes) -> object:
    global _last_beat
    _last_beat = 0.0
    heartbeat()
    try:
        # Unpickling imports the task's module, which can fail too.
        return pickle.loads(task)()
    except Exception as error:
        if os.environ.get("CAT_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return failure_of(error)
    finally:
        signal.alarm(0)


def _die_with_parent() -> None:
    """The parent never writes to our stdin, so its closing is the only event. That ends our whole group.

    A handler or a thread would not do: neither runs while a C library holds the interpreter.
    """
    if sys.platform == "linux" and signal.getsignal(signal.SIGIO) == signal.SIG_DFL:
        fcntl.fcntl(0, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)
    else:
        # SIGIO does not kill here, as on macOS, so a shell keeps watch.
        subprocess.Popen(["/bin/sh", "-c", "read -r line; kill -s KILL 0"])
