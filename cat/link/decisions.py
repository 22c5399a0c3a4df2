"""What people have decided about links: a log that only grows, and the constraints that follow from it."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec.structs import replace

from cat.entry import sealed_keys
from cat.entry.library import DECISIONS, Library
from cat.errors import DamagedFileError
from cat.files import shown, write_atomically
from cat.link import store
from cat.link.proposals import Proposal, Relation

OPENING = b'{"relation":'
IDENTIFYING = sealed_keys.IDENTIFYING
"""The relations that make their two ends one thing, and so carry on through a third."""

Verdict = Literal["accepted", "rejected", "withdrawn"]
Link = tuple[Relation, str, str]


class Decision(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    relation: Relation
    left: str
    right: str
    verdict: Verdict
    by: str
    at: str
    titles: tuple[str, str] = ("", "")
    band: float | None = None
    """The least confidence of the band that it was accepted with, unseen."""


def link(relation: Relation, left: str, right: str) -> Link:
    """One name for a link, whichever way round an identity is given."""
    return (relation, right, left) if relation == "SAME_AS" and right < left else (relation, left, right)


def append(library: Library, decisions: Iterable[Decision]) -> None:
    """Return only when the decisions are on disk. Hold the library's lock."""
    folder = store.folder(library)
    folder.mkdir(exist_ok=True)
    if not (attributes := folder / ".gitattributes").exists():
        write_atomically(
            attributes, f"# A merge keeps the decisions of both branches.\n{DECISIONS} merge=union\n".encode()
        )
    with (folder / DECISIONS).open("a+b") as log:
        log.seek(0)
        whole = _without_torn_end(log.read())
        log.truncate(len(whole))
        log.write(b"" if not whole or whole.endswith(b"\n") else b"\n")
        log.write(sealed_keys.seal(library, msgspec.json.Encoder().encode_lines(decisions)))
        log.flush()
        os.fsync(log.fileno())


def _without_torn_end(log: bytes) -> bytes:
    """A crash can leave half a last line, which nobody was told had been saved."""
    last = log.rpartition(b"\n")[2]
    try:
        msgspec.json.decode(last)
    except (msgspec.DecodeError, UnicodeError):
        if OPENING.startswith(last[: len(OPENING)]):
            return log.removesuffix(last)
    return log


def read(library: Library) -> "Decisions":
    path = store.folder(library) / DECISIONS
    log = _without_torn_end(path.read_bytes()).removeprefix(b"\xef\xbb\xbf") if path.exists() else b""
    decode, found = msgspec.json.Decoder(Decision).decode, []
    for number, line in enumerate(log.splitlines(), 1):
        try:
            found += [decode(line)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeError) as error:
            raise DamagedFileError(
                f"{shown(path)}, line {number}: {error}; correct the line or restore the file from git"
            ) from None
    if keys := sealed_keys.known(library):
        found = [replace(one, left=keys.get(one.left, one.left), right=keys.get(one.right, one.right)) for one in found]
    return Decisions(found)


def unsealed(library: Library, decided: "Decisions", keys: Iterable[str], locked: bool = False) -> "Decisions":
    """The decisions again, if some that were made on a withheld table turn out to be about these keys."""
    if not (unknown := {key for _, *both in decided.standing for key in both if sealed_keys.MARK in key}):
        return decided
    with contextlib.nullcontext() if locked else library.lock():
        sealed_keys.remember(library, (key for key in keys if sealed_keys.sealed(key) in unknown))
    return read(library)


class Decisions:
    """The latest word on each link. Where an acceptance and a rejection conflict, the rejection holds."""

    def __init__(self, log: Iterable[Decision] = ()) -> None:
        # A merge puts one branch's lines after the other's, so time decides and not place.
        latest = {link(made.relation, made.left, made.right): made for made in sorted(log, key=lambda made: made.at)}
        self.standing: dict[Link, Decision] = {}
        self.targets: dict[tuple[Relation, str], str] = {}
        """What each mention was accepted as."""
        self._parents: dict[str, str] = {}
        self._apart: defaultdict[str, set[str]] = defaultdict(set)
        for verdict in ("rejected", "accepted"):
            for decision in latest.values():
                if decision.verdict == verdict:
                    self.add(decision)

    def add(self, decision: Decision) -> None:
        """Take in an acceptance or rejection of a link that had none."""
        relation, left, right = name = link(decision.relation, decision.left, decision.right)
        identifies = relation in IDENTIFYING
        if decision.verdict == "rejected":
            if identifies:
                self._apart[self.root(left)].add(right)
                self._apart[self.root(right)].add(left)
        elif self.verdict(*name) == "rejected":
            return
        else:
            if relation in ("SAME_THING_AS", "REFERS_TO"):
                self.targets[relation, left] = right
            if identifies:
                self._join(left, right)
        self.standing[name] = decision

    def verdict(self, relation: Relation, left: str, right: str) -> Literal["accepted", "rejected"] | None:
        """What was decided of a link, or follows from what was. A mention accepted as one thing is no other."""
        if decision := self.standing.get(link(relation, left, right)):
            return "accepted" if decision.verdict == "accepted" else "rejected"
        if relation in IDENTIFYING:
            ours, theirs = self.root(left), self.root(right)
            if ours == theirs:
                return "accepted"
            if any(self.root(other) == theirs for other in self._apart.get(ours, ())):
                return "rejected"
        return "rejected" if (relation, left) in self.targets else None

    def is_open(self, proposal: Proposal) -> bool:
        return self.verdict(proposal.relation, proposal.left.key, proposal.right.key) is None

    def joined(self) -> list[tuple[str, str]]:
        """Each record or mention that people have joined to another, with its root."""
        return [(key, self.root(key)) for key in {*self._parents, *self._parents.values()}]

    def root(self, key: str) -> str:
        """One key for all the records and mentions that people have joined."""
        while (parent := self._parents.get(key, key)) != key:
            grandparent = self._parents[key] = self._parents.get(parent, parent)
            key = grandparent
        return key

    def _join(self, left: str, right: str) -> None:
        kept, gone = sorted((self.root(left), self.root(right)))
        if kept != gone:
            self._parents[gone] = kept
            if gone in self._apart:
                self._apart[kept] |= self._apart.pop(gone)
