"""cat status"""

import shlex

from cat.api import Cat
from cat.cli.options import JsonOption, LibraryOption, StagingOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.wording import count
from cat.workspace import STAGING

HEADINGS = {"person": "Waiting for you", "agent": "For an agent", "changed": "Stale or gone", "doubtful": "Doubtful"}
_WORDS = {
    "blocking-pictures": ("picture", "pictures", "to decide, holding up {entries}"),
    "staged": ("entry", "entries", "staged, to promote"),
    "pictures": ("picture", "pictures", "to decide, in {entries}, holding up nothing"),
    "titles": ("title", "titles", "missing or doubtful"),
    "drafts": ("draft", "drafts", "to confirm, in {entries}"),
    "links": ("link", "links", "to decide"),
    "licences": ("licence", "licences", "not recorded"),
    "undrafted-pictures": ("picture", "pictures", "to describe"),
    "undrafted-titles": ("title", "titles", "to draft"),
    "undrafted-licences": ("licence", "licences", "to draft"),
    "summaries": ("section", "sections", "to summarise"),
    "datasets": ("dataset", "datasets", "to describe"),
    "new": ("file", "files", "that no ingest has seen"),
    "out-of-date": ("entry", "entries", "whose source has changed"),
    "gone": ("entry", "entries", "whose source is gone"),
    "stale-summaries": ("summary", "summaries", "of text that has changed"),
    "stale-datasets": ("description", "descriptions", "of data that has changed"),
    "damaged": ("entry", "entries", "damaged"),
    "unread": ("part", "parts", "not read, in {entries}"),
    "doubts": ("doubt", "doubts", "in {entries}"),
}


def status(library: LibraryOption = None, staging: StagingOption = STAGING, as_json: JsonOption = False) -> None:
    """It changes nothing, and exits 0 whatever waits."""
    cat = Cat(library=library, staging=staging)
    overview = cat.status()
    for note in cat.notes:
        tell(note)
    for command in filter(None, (overview.next, *(item.command for item in overview.items))):
        command += map(str, [] if "--library" in command else library_arguments(library))
        if staging != STAGING and command[:1] in (["review"], ["ingest"], ["images:next"]):
            command += ["--staging", str(staging)]
    if as_json:
        say_json(overview)
        return
    extra = {"staged": overview.staged, "withheld": overview.withheld}
    say(", ".join([count(overview.entries, "entry", "entries"), *(f"{n:,} {word}" for word, n in extra.items() if n)]))
    lines = [described(item.kind, item.count, len(item.entries)) for item in overview.items]
    width, group = max(map(len, lines), default=0), None
    for item, line in zip(overview.items, lines, strict=True):
        if item.group != group:
            say(HEADINGS[group := item.group])
        say(f"  {line:{width}}  cat {shlex.join(item.command)}")
    if overview.next:
        say(f"Next: {command_line(*overview.next)}")
    else:
        say("Nothing waits." if overview.entries else f"Next: {command_line('ingest', 'FILE', '--promote')}")


def described(kind: str, number: int, entries: int) -> str:
    one, many, rest = _WORDS[kind]
    return f"{count(number, one, many)} {rest.format(entries=count(entries, 'entry', 'entries'))}"
