"""cat link:review"""

import shutil
import textwrap
from itertools import zip_longest
from typing import Annotated

import typer

from cat.api import Cat
from cat.api.link_reviewer import HELD_BACK, SURE, Decision, LinkReviewer, Proposal, Reason, ReviewSession, weakest
from cat.cli.keys import SKIP, STOP, UNDO, ask, choose, pick
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import say, say_json, tell
from cat.wording import count
from rungs.document.characters import one_line

QUESTIONS = {
    "SAME_AS": "Are these records the same thing?",
    "SAME_THING_AS": "Does this text mean this record?",
    "REFERS_TO": "Does this mention refer to this definition?",
    "SAME_ITEM_AS": "Do these describe the same item?",
}
YES, NO = "12"
ALIASES = {"3": SKIP, "4": UNDO}
"""The keys of earlier releases, for hands that know them."""
LABEL_WIDTH = 16
LINES_PER_VALUE = 6


def review(
    library: LibraryOption = None,
    listed: Annotated[bool, typer.Option("--list", help="Only list what waits. Needs no terminal.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Each decision is saved as it is made, and holds in every later run."""
    cat = Cat(library=library)
    queue = cat.link_proposals()
    for note in cat.notes:
        tell(note)
    if as_json:
        say_json({"proposals": queue})
    elif listed:
        say("\n".join([*map(brief, queue), f"{count(len(queue), 'proposal')} waiting."]))
    else:
        _review_each(LinkReviewer(library=library).sessions())


def _review_each(sessions: list[ReviewSession]) -> None:
    busy = [session for session in sessions if session.queue or session.decided.standing]
    if not busy:
        tell("Nothing waits. `cat link:documents` and `cat link:records` fill the queue.")
    for session in busy:
        before = set(session.decided.standing.items())
        try:
            _menu(session)
        finally:
            session.finish()
        # An answer that was undone has changed nothing.
        changed = {pair for pair, _ in before ^ set(session.decided.standing.items())}
        tell(f"{session.library.name}: {count(len(changed), 'decision')} saved, {len(session.waiting()):,} waiting.")


def _menu(session: ReviewSession) -> None:
    while True:
        queue = session.waiting()
        sure = [proposal for proposal in queue if proposal.confidence >= SURE]
        actions = {
            f"Go through {count(len(queue), 'proposal')}, likeliest first": (_walk, queue),
            f"Accept the {len(sure):,} at {SURE} or above at once": (_accept_all, sure),
            f"Go through only the {len(queue) - len(sure):,} below {SURE}": (_walk, sure and queue[len(sure) :]),
        }
        choices = [label for label, (_, proposals) in actions.items() if proposals]
        choices += ["Look again at earlier decisions"] if session.decided.standing else []
        chosen = choose(f"\n{session.library.name}: {count(len(queue), 'proposal')} waiting.", choices)
        if chosen is None:
            return
        if choices[chosen] not in actions:
            _reconsider(session)
            continue
        action, proposals = actions[choices[chosen]]
        action(session, proposals)


def _walk(session: ReviewSession, queue: list[Proposal]) -> None:
    answered: list[tuple[int, list[Decision]]] = []
    place = 0
    while place < len(queue):
        proposal = queue[place]
        if not session.decided.is_open(proposal):
            place += 1
            continue
        tell(f"\n{place + 1:,} of {len(queue):,}, confidence {proposal.confidence:.4g}\n{_screen(proposal)}")
        tell(QUESTIONS[proposal.relation])
        offered = {YES: "Yes", NO: "No", SKIP: "Skip"} | ({UNDO: "Undo"} if answered else {}) | {STOP: "Stop"}
        key = pick(offered, also="".join(other for other, usual in ALIASES.items() if usual in offered))
        key = ALIASES.get(key, key)
        if key == STOP:
            return
        if key == UNDO:
            place, made = answered.pop()
            session.withdraw(made)
            continue
        made = [] if key == SKIP else session.decide([proposal], "accepted" if key == YES else "rejected")
        answered.append((place, made))
        place += 1


def _accept_all(session: ReviewSession, sure: list[Proposal]) -> None:
    tell("\nThe least sure of them, and those with most against them:\n" + "\n".join(map(brief, weakest(sure))))
    if ask(f"Accept all {len(sure):,}?   1 Yes   0 No", "10") == "1":
        made = session.decide(sure, "accepted", band=SURE)
        passed = len(sure) - len(made)
        tell(
            f"Accepted {len(made):,}."
            + (f" {passed:,} followed from those, or you had ruled them out." if passed else "")
        )


def _reconsider(session: ReviewSession) -> None:
    for made in session.occasions():
        first = made[0]
        what = (
            f"{len(made):,} links at once"
            if first.band
            else " ~ ".join(first.titles) + f"  ({first.left}, {first.right})"
        )
        key = ask(f"\n{first.by} {first.verdict} {what} on {first.at[:10]}.\n1 Keep   2 Withdraw   0 Stop", "120")
        if key == "0":
            return
        if key == "2":
            session.withdraw(made)


def brief(proposal: Proposal) -> str:
    sides = " ~ ".join(f"{one_line(side.title)} ({one_line(side.key)})" for side in (proposal.left, proposal.right))
    telling = (
        reason
        for reason in proposal.reasons
        if reason.bits is None or abs(reason.bits) >= 1 or reason.about == HELD_BACK
    )
    reasons = "; ".join(f"{reason.about}: {reason.finding} {_worth(reason)}".strip() for reason in telling)
    return f"  {proposal.confidence:.4f}  {sides}\n          {one_line(reasons)}"


def _screen(proposal: Proposal) -> str:
    """The two sides in columns, a row for each detail, and the reasons beneath."""
    left, right = proposal.left, proposal.right
    width = max(20, (shutil.get_terminal_size().columns - LABEL_WIDTH - 6) // 2)
    rows = [("", left.title, right.title), ("key", left.key, right.key)]
    rows += [(name, left.details.get(name, ""), right.details.get(name, "")) for name in left.details | right.details]
    lines = []
    for name, *values in rows:
        label = textwrap.wrap(name, LABEL_WIDTH, max_lines=2, placeholder="…")
        wrapped = (textwrap.wrap(value, width, max_lines=LINES_PER_VALUE, placeholder=" …") for value in values)
        for first, ours, theirs in zip_longest(label, *wrapped, fillvalue=""):
            lines.append(f"  {first:{LABEL_WIDTH}} {ours:{width}}  {theirs}".rstrip())
    reasons = (f"  {_worth(one):>6}  {one_line(f'{one.about}: {one.finding}')}" for one in proposal.reasons)
    return "\n".join([*lines, "", *reasons])


def _worth(reason: Reason) -> str:
    return "" if reason.bits is None else f"{reason.bits:+.1f}"
