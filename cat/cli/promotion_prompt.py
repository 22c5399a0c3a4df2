"""Offer options after a refused promotion, at a terminal."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from cat import person
from cat.api import Cat
from cat.api.outcomes import Outcome
from cat.api.reviewer import Reviewer
from cat.cli import keys
from cat.cli.picture_walk import review_pictures
from cat.cli.terminal import progress_bar, tell
from cat.cli.wrapping import wrapped
from cat.gate import WAIVABLE
from cat.wording import NAMED, count, some, tally

PICTURES = "image-descriptions"

_Waivers = dict[str | None, list[str]]
"""By slug, the entries to try again, and what is to be waived for each."""


def offer(outcomes: list[Outcome], library: Path | None, staging: Path, waived: tuple[str, ...]) -> list[Outcome]:
    """The outcomes as they stand once the person has chosen. Without a terminal, as they were."""
    cat = Cat(library=library, staging=staging)
    while person.at_terminal() and (held := list(filter(_is_held_up, outcomes))):
        with Reviewer(library=library, staging=staging, tell=tell) as reviewer:
            options = _options(reviewer, held)
            if held[NAMED:]:
                tell(f"{len(held):,} entries were not promoted: {some([str(one.slug) for one in held])}.")
            for outcome in [] if held[NAMED:] else held:
                tell(f"{outcome.file} was not promoted: {outcome.reason}")
            if (choice := keys.choose("How do you want to go on?", list(options))) is None:
                break
            waivers = list(options.values())[choice]()
        with progress_bar("Promoting") as progress:
            for done, before in enumerate(one for one in held if one.slug in waivers):
                progress(done, len(waivers))
                outcomes[outcomes.index(before)] = _promote(cat, before, (*waived, *waivers[before.slug]))
    return outcomes


def _is_held_up(outcome: Outcome) -> bool:
    return outcome.status == "refused" and bool(outcome.unmet) and set(_unmet(outcome)) <= set(WAIVABLE)


def _unmet(*outcomes: Outcome) -> list[str]:
    return sorted({finding.name for outcome in outcomes for finding in outcome.unmet})


def _promote(cat: Cat, before: Outcome, waive: tuple[str, ...]) -> Outcome:
    (after,) = cat.promote(waive, before.slug)
    return structs.replace(after, file=before.file, rung=before.rung, change=before.change, was=before.was)


def _options(reviewer: Reviewer, held: list[Outcome]) -> dict[str, Callable[[], _Waivers]]:
    options: dict[str, Callable[[], _Waivers]] = {
        f"Promote anyway, with {' and '.join(_unmet(*held))} left unmet": partial(_waive_all, held)
    }
    if slugs := [str(one.slug) for one in held if PICTURES in _unmet(one)]:
        options["Look at the pictures, and say what they are with one key"] = partial(_look, reviewer, slugs)
        if model := reviewer.model():
            options[f"Send the pictures to {model} for drafts"] = partial(_draft, reviewer, slugs)
    if held[1:]:
        options["Choose for each document whether to promote it anyway"] = partial(_waive_each, held)
    return options


def _waive_all(held: list[Outcome]) -> _Waivers:
    return {one.slug: _unmet(one) for one in held}


def _waive_each(held: list[Outcome]) -> _Waivers:
    answers: list[bool] = []
    while len(answers) < len(held):
        outcome, left = held[len(answers)], len(held) - len(answers)
        tell(f"\n[{len(answers) + 1}/{len(held)}] {outcome.slug}")
        tell("\n".join(line for finding in outcome.unmet for line in wrapped(finding.detail, "  | ")))
        offered = {"1": "Promote it anyway"} | ({"6": f"Promote all {left:,} that are left"} if left > 1 else {})
        offered |= {keys.SKIP: "Leave it staged"} | ({keys.UNDO: "Undo"} if answers else {}) | {keys.STOP: "Stop"}
        if (key := keys.pick(offered)) == keys.STOP:
            break
        answers = answers[:-1] if key == keys.UNDO else answers + [key != keys.SKIP] * (left if key == "6" else 1)
    return _waive_all([outcome for outcome, waived in zip(held, answers, strict=False) if waived])


def _look(reviewer: Reviewer, slugs: list[str]) -> _Waivers:
    pictures = [one for one in reviewer.undescribed(*slugs) if one.document.staged]
    outcomes = review_pictures(reviewer, pictures)
    tell(f"{count(len(pictures), 'picture')}: {tally(outcomes) or 'nothing was decided'}.")
    return {slug: [] for slug in slugs}


def _draft(reviewer: Reviewer, slugs: list[str]) -> _Waivers:
    from cat.cli.drafting import show

    wanted = len(reviewer.undescribed(*slugs))
    with progress_bar("Drafting") as progress:
        report = reviewer.draft_with_model(wanted, *slugs, kind="images", progress=progress)
    show(report)
    return {slug: [] for slug in slugs}
