"""Summaries follow their text, then their heading."""

from collections import defaultdict

from cat.entry import narrative
from cat.entry.authored import readable_sections
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.section_file import source_hash
from cat.entry.set_aside import GONE, Item
from cat.entry.sidecars import SUMMARIES
from cat.entry.summaries import Summaries, version
from cat.ingest.carry.move import Move
from rungs.document.characters import one_line


class _Texts:
    """An entry's sections, found by content or by heading."""

    def __init__(self, entry: Entry) -> None:
        self.sections = {section.path: section for section in readable_sections(entry)}
        texts = {path: entry.text(section) or "" for path, section in self.sections.items()}
        self.digest = {path: source_hash(text) for path, text in texts.items()}
        self.words = {path: set(text.split()) for path, text in texts.items()}
        self.by_digest: dict[str, list[SectionInfo]] = defaultdict(list)
        self.by_title: dict[str, list[SectionInfo]] = defaultdict(list)
        for path, section in self.sections.items():
            self.by_digest[self.digest[path]].append(section)
            self.by_title[_title(section)].append(section)


def carry_summaries(move: Move) -> None:
    sources = [old for entry in move.earlier if (old := move.load(entry, Summaries, SUMMARIES)) and old.records]
    returning = move.once_gone("summary")
    if not sources and not returning:
        return
    texts, merged = _Texts(move.entry), Summaries(move.entry)
    # What the entry holds came from an earlier carrying, and yields to any decision made since.
    sources.append(Summaries(move.entry))
    merged.records = {}
    for old in sources:
        _merge(move, old, merged, texts)
    for item in returning:
        free = [s for s in texts.by_digest[item.about or ""] if move.entry.prose_block(s) not in merged.records]
        if free and item.content and not _drafts(item.content) & _all_drafts(merged):
            merged.place(free[0], item.content)
    if merged.records:
        merged.save()
    stale = [
        record
        for record in merged.records.values()
        if record["source_hash"] != texts.digest[record["source"]] and not narrative.rejection(record["narrative"])
    ]
    if stale:
        move.notes.append(f"{len(stale)} of {len(merged.records)} summaries are stale, since their text changed")


def _merge(move: Move, old: Summaries, merged: Summaries, texts: _Texts) -> None:
    held = _all_drafts(merged)
    records = [record for record in old.records.values() if not _drafts(record) <= held]
    homes = _homes(records, _Texts(old.entry), texts) if records else {}
    gone = set().union(*(_drafts(item.content or {}) for item in move.displaced if item.kind == "summary"))
    for record in records:
        if (section := homes.get(record["block"])) is None:
            was = record["source"].removeprefix("sections/").removesuffix(".md")
            content = {key: value for key, value in record.items() if key not in ("block", "source")}
            if not _drafts(record) <= gone:
                move.displaced.append(Item("summary", was, GONE, record["source_hash"], content))
        elif winner := merged.records.get(move.entry.prose_block(section)):
            history = [*record.get("superseded", []), version(record)]
            winner["superseded"] = [*winner.get("superseded", []), *history]
        else:
            merged.place(section, record | version(record))


def _homes(records: list[Json], old: _Texts, new: _Texts) -> dict[str, SectionInfo]:
    """Each record's section in the new entry, by its old block. No section takes two."""
    homes: dict[str, SectionInfo] = {}
    taken: set[str] = set()

    def same_text(record: Json) -> list[SectionInfo]:
        return new.by_digest[record["source_hash"]] or new.by_digest[old.digest.get(record["source"], "")]

    def same_title(record: Json) -> list[SectionInfo]:
        """Not a section that is another's text under this title, as `Page 3` is once a page has been taken out."""
        titled = new.by_title[_title(old.sections[record["source"]])] if record["source"] in old.sections else []
        return [section for section in titled if new.digest[section.path] not in old.by_digest]

    for candidates in (same_text, same_title):
        pairs = [(record, section) for record in records for section in candidates(record)]
        for record, section in sorted(pairs, key=lambda pair: _likeness(pair[0], pair[1], old, new), reverse=True):
            if record["block"] not in homes and section.path not in taken:
                homes[record["block"]] = section
                taken.add(section.path)
    return homes


def _likeness(record: Json, section: SectionInfo, old: _Texts, new: _Texts) -> tuple[float, bool, bool]:
    """To choose among sections that share a text or a title."""
    before, after = old.words.get(record["source"], set()), new.words[section.path]
    was = old.sections.get(record["source"])
    shared = len(before & after) / (len(before | after) or 1)
    return shared, bool(was and _title(was) == _title(section)), record["source"] == section.path


def _title(section: SectionInfo) -> str:
    return one_line(section.title.casefold())


def _drafts(record: Json) -> set[str]:
    """What tells a record's drafts from all others, whatever has been decided about them."""
    narratives = narrative.written(record.get("narrative"))
    return {f"{record.get('source_hash')} {narrative.fingerprint(one)}" for one in narratives}


def _all_drafts(summaries: Summaries) -> set[str]:
    records = list(summaries.records.values())
    history = [old for record in records for old in record.get("superseded", []) if isinstance(old, dict)]
    return set().union(*map(_drafts, records + history))
