"""What a withheld entry says in place of its text."""

import re

from msgspec import Struct

from cat.browse.viewer.rendering import web_address
from cat.entry.entry import Json

_GRANTED = ("granted", "permitted", "allowed", "pass", "passed")
# A browser reads a second slash, or a backslash, as the start of another host's name.
_OWN_PAGE = re.compile(r"/(?![/\\])\S*")


class Notice(Struct):
    reasons: list[str]
    refusals: list[tuple[str, str]]
    """Each gate that refused, with its verdict."""
    record: str | None
    """The catalogue record's published page, else its upstream address."""
    record_id: str | None

    @property
    def line(self) -> str:
        *others, last = [gate for gate, _ in self.refusals] or [""]
        gates = f"{', '.join(others)} and {last}" if others else last
        return f"Withheld — {gates} not granted" if gates else f"Withheld — {' '.join(self.reasons)}"


def notice(items: list[Json]) -> Notice | None:
    """From the items of withheld.json that cover an entry; None if there are none."""
    if not items:
        return None
    gates = {gate["gate"]: gate["verdict"] for item in items for gate in item.get("gates", [])}
    records = [item["record"] for item in items if "record" in item]
    pages = [record["page"] for record in records if _OWN_PAGE.fullmatch(record.get("page", ""))]
    addresses = [*pages, *(web_address(record.get("uri")) for record in records)]
    return Notice(
        reasons=list(dict.fromkeys(item["reason"] for item in items)),
        refusals=[(gate, verdict) for gate, verdict in gates.items() if verdict.casefold() not in _GRANTED],
        record=next(filter(None, addresses), None),
        record_id=next((record["id"] for record in records if "id" in record), None),
    )
