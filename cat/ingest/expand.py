"""An archive's members as sources of their own. Runs in a worker."""

import shutil
from pathlib import Path

from cat.entry.record import Membership
from cat.ingest.collect import Source, is_hidden
from cat.workers.worker import heartbeat
from rungs.limits import Limits
from rungs.request import Request


def members(archive: Source, digest: str, folder: Path, limits: Limits) -> list[Source]:
    from rungs.members import copies, plain_path

    shutil.rmtree(folder, ignore_errors=True)
    return [
        Source(copy, archive.origin / plain_path(member), True, membership=Membership(archive.name, digest, member))
        for member, copy in copies(Request(archive.path, folder, limits=limits, heartbeat=heartbeat))
        if not is_hidden(plain_path(member))
    ]
