"""The one state machine for summaries and descriptions: not-authored, draft, then confirmed or rejected.

A slot is the value of a `narrative` key. Both dialects are read, and the later one is written.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec

from cat.entry import schemas
from cat.entry.entry import Json
from cat.errors import CatError
from cat.files import sha256

UNDETERMINED_LANGUAGE = "und"
REASONS = (
    "says what the source does not",
    "too vague",
    "dwells on side matters",
    "wrong register",
    "repeats another description",
)
IN_BULK = "in-bulk:"
_PRECEDENCE = ("confirmed", "draft", "rejected")


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def person(name: str) -> Json:
    return {"kind": "human", "id": name}


def in_bulk_by(by: Json, how: str) -> Json:
    """For one decision on many things. An attribution's keys are fixed, and `skill` is the one for how it was done."""
    return by | {"skill": IN_BULK + how}


def in_bulk(narrative: Json) -> bool:
    return str(narrative.get("confirmed_by", {}).get("skill")).startswith(IN_BULK)


def standing(narrative: Json) -> str:
    """Its state, as it is shown."""
    return "confirmed in bulk" if in_bulk(narrative) else str(narrative["state"])


def draft(text: str, by: Json, at: str, lang: str | None = None) -> Json:
    keys = {"lang": lang or UNDETERMINED_LANGUAGE, "drafted_by": by, "drafted_at": at}
    return _checked({"text": text.strip(), "state": "draft", **keys})


def confirm(narrative: Json, by: Json) -> Json:
    return _decided(narrative, {"state": "confirmed", "confirmed_by": by, "confirmed_at": now()})


def reject(narrative: Json, by: Json, reason: str) -> Json:
    keys = {"rejected_by": by, "rejected_at": now(), "rejection_reason": reason.strip()}
    return _decided(narrative, {"state": "rejected", **keys})


def _decided(narrative: Json, decision: Json) -> Json:
    if narrative["state"] != "draft":
        raise CatError(f"it is {narrative['state']} already, and only a draft can be decided")
    return _checked(narrative | decision)


def _checked(narrative: Json) -> Json:
    """The schema is what holds an agent to naming its model, and decisions to people."""
    if problem := schemas.problem("narrative", [narrative]):
        raise CatError(f"the narrative would be invalid at {problem}")
    return narrative


def written(slot: Any) -> list[Json]:
    """The slot's narratives, one for each language; none while it is not authored."""
    held = slot if isinstance(slot, list) else [slot]
    return [
        one if "lang" in one else one | {"lang": UNDETERMINED_LANGUAGE}
        for one in held
        if isinstance(one, dict) and one.get("state") in _PRECEDENCE
    ]


def slot_of(narratives: list[Json]) -> list[Json] | Json:
    return narratives or {"text": None, "state": "not-authored"}


def leading(slot: Any) -> Json | None:
    """The narrative that speaks for the slot: a confirmed one, else a draft, else a rejected one."""
    return min(written(slot), key=lambda one: _PRECEDENCE.index(one["state"]), default=None)


def rejection(slot: Any) -> Json | None:
    """What the next writer should know, if all that the slot holds was rejected."""
    one = leading(slot)
    return {"text": one["text"], "reason": one["rejection_reason"]} if one and one["state"] == "rejected" else None


def fingerprint(narrative: Json) -> str:
    """The same for a draft before and after it is decided."""
    drafted = [narrative.get(key) for key in ("text", "drafted_by", "drafted_at")]
    return sha256(msgspec.json.encode(drafted, order="sorted"))


def put(narratives: list[Json], new: Json) -> list[Json]:
    """`new` takes the place of the narrative in its language. An undetermined language may be any."""
    languages = [one["lang"] for one in narratives]
    rivals = (new["lang"], UNDETERMINED_LANGUAGE, *(languages if new["lang"] == UNDETERMINED_LANGUAGE else ()))
    position = next((languages.index(lang) for lang in rivals if lang in languages), len(narratives))
    return [*narratives[:position], new, *narratives[position + 1 :]]
