"""The last steps before an entry may be staged or promoted. Safe to repeat."""

from cat import gate
from cat.entry.entry import Entry, NewEntry
from cat.entry.library import Library
from cat.entry.nodes import write_nodes
from cat.entry.record import RECORD
from cat.gate.finding import Finding
from cat.ingest.carry import carry
from cat.ingest.summary import unread_notes


def prepare(
    entry: Entry, library: Library, earlier: list[Entry], waive: tuple[str, ...], depth: int = 1
) -> tuple[list[Finding], list[str]]:
    """Return the gate's findings, and notes for the user.

    `earlier` holds the entries that this one succeeds: the staged one, then the library's, where they exist.
    """
    # A worker cannot see the earlier entries, whose ids a verdict may mean, so verdicts wait for the locks too.
    in_worker = isinstance(entry, NewEntry) and not earlier
    notes = [] if in_worker else carry(entry, library, earlier)
    _record_waivers(entry, waive)
    write_nodes(entry, library, depth)
    return gate.check(entry), unread_notes(entry) + notes


def _record_waivers(entry: Entry, waive: tuple[str, ...]) -> None:
    """Only what is really unmet is recorded as waived. A waiver given at staging still holds at promotion."""
    if (record := entry.record) and (offered := tuple(sorted({*waive, *record.waived}))):
        waived = [finding.name for finding in gate.check(entry, offered) if finding.state == "unmet"]
        if waived != record.waived:
            record.waived = waived
            entry.write_json(RECORD, record, durable=False)
