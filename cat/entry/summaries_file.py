"""summaries.json as text that git can merge.

Each record is a line, and the library asks git to keep the lines of both sides. That may leave a section with two
records or, if each side began the file, a comma out: no layout avoids that. Reading puts both right.
"""

import re

import msgspec

from cat.entry import narrative
from cat.entry.compact import dump_line
from cat.entry.entry import Entry, Json
from cat.errors import ConflictError, DamagedFileError
from cat.files import shown

SUMMARIES = "summaries.json"
_RECORD = b'{"block":'
_WITHOUT_COMMA = re.compile(rb'(?m)^ +(\{"block": ?"[^"]*").*\}$')
_INDENTED_RECORD = b'  "block":'


def dump(content: Json, earlier: bytes = b"") -> bytes:
    """A blank line between records lets git take changes to two neighbours as separate.

    The record that had no comma in the `earlier` text keeps none. Each other has its own, on the side facing that one,
    so that whatever lines two branches add, the commas come out right.
    """
    head = b"".join(
        b"  %b: %b,\n" % (dump_line(key), dump_line(value)) for key, value in content.items() if key != "summaries"
    )
    lines = [dump_line({"block": record["block"]} | record) for record in content["summaries"]]
    bare = _WITHOUT_COMMA.search(earlier)
    middle = next((number for number, one in enumerate(lines) if bare and one.startswith(bare[1])), 0)
    records = b",\n\n    ".join([*lines[:middle], b"\n\n  , ".join(lines[middle:])])
    return b'{\n%b  "summaries": [\n\n    %b\n\n  ]\n}\n' % (head, records)


def load(entry: Entry) -> Json | None:
    """Not yet checked against its schema."""
    try:
        content: Json | None = entry.json(SUMMARIES, Json)
    except ConflictError:
        raise
    except DamagedFileError:
        if (content := _merged(data := entry.read(SUMMARIES) or b"")) is None:
            if _RECORD in data and _INDENTED_RECORD in data:
                raise ConflictError(
                    f"{shown(entry.path)}/{SUMMARIES}: git merged it with a file in another tool's layout; "
                    "take one side with `git checkout COMMIT -- FILE`, and record the other's summaries again"
                ) from None
            raise
    return content


def _merged(data: bytes) -> Json | None:
    """None unless commas between records are all that is wrong."""
    lines = [line.strip() for line in data.splitlines()]
    records = [number for number, line in enumerate(lines) if line.lstrip(b", ").startswith(_RECORD)]
    for number in records:
        lines[number] = b"," * (number != records[0]) + lines[number].strip(b", ")
    try:
        return msgspec.json.decode(b"\n".join(lines), type=Json)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def one_for_each_block(records: list[Json]) -> list[Json]:
    """Where branches disagree, a decision outranks a draft, and the other's words are kept as superseded."""
    by_block: dict[str, list[Json]] = {}
    for record in records:
        by_block.setdefault(record["block"], []).append(record)
    return [rivals[0] if len(rivals) == 1 else _resolved(rivals) for _, rivals in sorted(by_block.items())]


def _resolved(rivals: list[Json]) -> Json:
    history = [old for record in rivals for old in record.get("superseded", [])]
    replaced = {_draft(old) for old in history if isinstance(old, dict)}
    rejected = {_draft(record) for record in rivals if narrative.rejection(record["narrative"])}

    def rank(record: Json) -> tuple[bool, bool, int, str, bytes]:
        leading = narrative.leading(record["narrative"]) or {}
        state = leading.get("state", "")
        # Of one draft that was both confirmed and rejected, the rejection holds.
        is_overruled = _draft(record) in rejected and state != "rejected"
        standing = ("rejected", "draft", "confirmed").index(state) if state else -1
        return (
            _draft(record) not in replaced,
            not is_overruled,
            standing,
            leading.get("drafted_at") or "",
            _text(record),
        )

    winner, *others = sorted(rivals, key=rank, reverse=True)
    for other in others:
        is_earlier_state = (narrative.leading(other["narrative"]) or {}).get("state") == "draft"
        if other["narrative"] != winner["narrative"] and not (
            is_earlier_state and _draft(other) in {_draft(winner), *replaced}
        ):
            history.append({"source_hash": other["source_hash"], "narrative": narrative.written(other["narrative"])})
    distinct = list({_text(old): old for old in history}.values())
    return winner | ({"superseded": distinct} if distinct else {})


def _draft(record: Json) -> tuple[str, ...]:
    return tuple(map(narrative.fingerprint, narrative.written(record.get("narrative"))))


def _text(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")
