"""The guard against a small file that unpacks to something enormous."""

from rungs.request import Request

# Padding and blank pages compress a thousandfold, and below this size they can do no harm.
_HARMLESS_BYTES = 2**25


def check_expansion(request: Request, unpacked_bytes: int) -> None:
    if unpacked_bytes > _HARMLESS_BYTES:
        request.limits.check("expansion_ratio", unpacked_bytes / request.path.stat().st_size)
