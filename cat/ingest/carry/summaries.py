"""Summaries follow their text, through a change of our own rendering too, and then their heading."""

import re
from collections import defaultdict
from functools import cached_property

from cat.entry import narrative
from cat.entry.authored import readable_sections, source_of
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.likeness import words_of
from cat.entry.section_file import source_hash
from cat.entry.set_aside import GONE, Item
from cat.entry.sidecars import SUMMARIES
from cat.entry.summaries import Summaries, version
from cat.errors import DamagedFileError
from cat.ingest.carry.move import Move
from rungs.document.characters import one_line

_MARKUP = re.compile(r"</?\w+>|\\[A-Za-z]+|\]\([^)\s]*\)")
"""Tags, LaTeX commands and links' addresses: our own words, not the source's."""
_FIGURE_LINK = re.compile(r"!\[((?:[^\]\\\n]|\\.)*)\]\((?:\.\./images/|#page=)[^)\s]*\)")
SAME_TEXT = 0.7
"""The share of their words that two readings of one section have in common, spelling of formulas and tables apart."""
SAME_TEXT_AND_TITLE = 0.4
"""Under one heading, less will do: a caption or a footnote may have gone to the neighbour."""
RARE_WORDS, RIVALS = 5, 20
"""A section is looked for by its rarest words, among this many others at most, so that carrying stays linear."""


class _Texts:
    """An entry's sections, found by content or by heading."""

    def __init__(self, entry: Entry) -> None:
        self.source = source_of(entry).get("sha256")
        self.sections = {section.path: section for section in readable_sections(entry)}
        texts = {path: entry.text(section) or "" for path, section in self.sections.items()}
        self.digest = {path: source_hash(text) for path, text in texts.items()}
        self.prose = {path: source_hash(one_line(_FIGURE_LINK.sub(r"\1", text))) for path, text in texts.items()}
        """The digest without figures' addresses, which shift whenever a page is put in before them."""
        self.words = {path: set(words_of(_MARKUP.sub("", text))) for path, text in texts.items()}
        self.by_digest: dict[str, list[SectionInfo]] = defaultdict(list)
        self.by_title: dict[str, list[SectionInfo]] = defaultdict(list)
        for path, section in self.sections.items():
            self.by_digest[self.digest[path]].append(section)
            self.by_title[_title(section)].append(section)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path, words in self.words.items():
            for word in words:
                found[word].append(path)
        return found

    def like(self, words: set[str], path: str) -> list[SectionInfo]:
        """The section at `path`, and those that have the rarest of these words."""
        rarest = sorted(words & self._by_word.keys(), key=lambda word: (len(self._by_word[word]), word))[:RARE_WORDS]
        paths = dict.fromkeys([path, *(found for word in rarest for found in self._by_word[word][:RIVALS])])
        return [self.sections[found] for found in paths if found in self.sections]


def stranded(old: Entry, new: Entry) -> int:
    """How many summaries that are current would not be in `new`, another reading of the same bytes."""
    try:
        records = list(Summaries(old).records.values())
    except DamagedFileError:
        return 0
    if not records:
        return 0
    before, after = _Texts(old), _Texts(new)
    homes = _homes(records, before, after)
    return sum(
        not (home := homes.get(record["block"])) or _hash_in(home, record, before, after) != after.digest[home.path]
        for record in records
        if record["source_hash"] == before.digest.get(record["source"]) and not narrative.rejection(record["narrative"])
    )


def _hash_in(section: SectionInfo, record: Json, old: _Texts, new: _Texts) -> str:
    """A summary that was current stays so if only our rendering of its text has changed."""
    is_current = record["source_hash"] == old.digest.get(record["source"])
    return new.digest[section.path] if is_current and _is_reread(record, section, old, new) else record["source_hash"]


def _is_reread(record: Json, section: SectionInfo, old: _Texts, new: _Texts) -> bool:
    if record["source"] not in old.sections:
        return False
    if old.prose[record["source"]] == new.prose[section.path]:
        return True
    if not old.source or old.source != new.source:
        return False
    before, after = old.words[record["source"]], new.words[section.path]
    least = SAME_TEXT_AND_TITLE if _title(old.sections[record["source"]]) == _title(section) else SAME_TEXT
    return bool(after) and len(before & after) >= least * max(len(before), len(after))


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
    if not records:
        return
    before = _Texts(old.entry)
    homes = _homes(records, before, texts)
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
            merged.place(section, record | version(record) | {"source_hash": _hash_in(section, record, before, texts)})


def _homes(records: list[Json], old: _Texts, new: _Texts) -> dict[str, SectionInfo]:
    """Each record's section in the new entry, by its old block. No section takes two."""
    homes: dict[str, SectionInfo] = {}
    taken: set[str] = set()

    def same_text(record: Json) -> list[SectionInfo]:
        found = new.by_digest[record["source_hash"]] or new.by_digest[old.digest.get(record["source"], "")]
        own = new.sections.get(record["source"])
        return [own] if len(found) > RIVALS and own and new.digest[own.path] == new.digest[found[0].path] else found

    def alike(record: Json) -> list[SectionInfo]:
        return new.like(old.words.get(record["source"], set()), record["source"])

    def reread(record: Json) -> list[SectionInfo]:
        return [section for section in alike(record) if _is_reread(record, section, old, new)]

    def same_title(record: Json) -> list[SectionInfo]:
        """Not a section that is another's text under this title, as `Page 3` is once a page has been taken out."""
        titled = new.by_title[_title(old.sections[record["source"]])] if record["source"] in old.sections else []
        if len(titled) > RIVALS:
            titled = [section for section in alike(record) if _title(section) == _title(titled[0])]
        return [section for section in titled if new.digest[section.path] not in old.by_digest]

    for candidates in (same_text, reread, same_title):
        pairs = [
            (record, section) for record in records if record["block"] not in homes for section in candidates(record)
        ]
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
