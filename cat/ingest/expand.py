"""A container's members as sources of their own: an archive's files, or a message's attachments."""

import shutil
from pathlib import Path

from cat.entry.record import Membership
from cat.ingest.collect import Source, is_hidden
from cat.ingest.probe import Probe
from cat.workers.worker import heartbeat
from rungs import READER_VERSION
from rungs.limits import Limits
from rungs.members import copies, plain_path
from rungs.request import Request


def stamp(probe: Probe) -> str:
    """Changes whenever expanding again could give other entries."""
    return f"{probe.stamp} {READER_VERSION}"


def members(container: Source, digest: str, lineage: tuple[str, ...], folder: Path, limits: Limits) -> list[Source]:
    """Runs in a worker."""
    shutil.rmtree(folder, ignore_errors=True)
    found = []
    for member, copy in copies(Request(container.path, folder, limits=limits, heartbeat=heartbeat)):
        if not is_hidden(path := plain_path(member)):
            membership = Membership(container.name, digest, member)
            found.append(Source(str(copy), f"{container.place}/{path}", True, None, membership, lineage))
    return found
