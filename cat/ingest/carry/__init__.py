"""What a person or agent wrote is never lost: it follows its text or picture into the new entry, or is set aside.

Every step merges, so carrying again changes nothing. Where the library's entry and the staged one disagree, the
library's wins, since that is where decisions are made.
"""

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.ingest.carry.datasets import carry_dataset_narrative
from cat.ingest.carry.descriptions import carry_descriptions
from cat.ingest.carry.files import carry_files
from cat.ingest.carry.move import Move
from cat.ingest.carry.summaries import carry_summaries


def carry(entry: Entry, library: Library, earlier: list[Entry]) -> list[str]:
    """Bring the work in `earlier`, and the library's verdicts, into `entry`. Return notes for the user."""
    move = Move(entry, earlier[::-1])
    carry_files(move)
    carry_summaries(move)
    carry_dataset_narrative(move)
    carry_descriptions(move, library)
    return move.finish()
