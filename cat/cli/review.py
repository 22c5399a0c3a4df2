"""cat review"""

from collections import Counter
from pathlib import Path

from cat.api import Cat
from cat.api.reviewer import Reviewer
from cat.cli import keys, outcomes, promotion_prompt
from cat.cli.editorial_walk import review_field
from cat.cli.options import LibraryOption, StagingOption, library_arguments
from cat.cli.picture_walk import review_pictures
from cat.cli.review_session import ReviewSession
from cat.cli.status import described
from cat.cli.terminal import progress_bar, say, tell
from cat.wording import tally
from cat.workspace import STAGING


def review(library: LibraryOption = None, staging: StagingOption = STAGING) -> None:
    """Only at a terminal. It offers promotions, pictures, titles, drafts, links and licences."""
    with Reviewer(library=library, staging=staging, tell=tell) as reviewer:
        while items := [item for item in reviewer.status().items if item.group == "person"]:
            labels = [described(item.kind, item.count, len(item.entries)) for item in items]
            if (choice := keys.choose("\nWaiting for you:", labels)) is None:
                return
            if (kind := items[choice].kind) == "links":
                from cat.cli import link_review

                link_review.review(library)
            elif kind != "staged":
                say(f"{tally(_walk(reviewer, kind, items[choice].entries)) or 'Nothing was decided'}.")
            if kind in ("blocking-pictures", "staged"):
                _promote(library, staging)
    say("Nothing waits for you.")


def _walk(reviewer: Reviewer, kind: str, entries: list[str]) -> Counter[str]:
    if kind in ("blocking-pictures", "pictures"):
        return review_pictures(reviewer, reviewer.undescribed(*entries))
    if kind == "titles":
        return review_field(reviewer, "title", reviewer.wanting("title"))
    if kind == "licences":
        return review_field(reviewer, "licence", reviewer.wanting("licence"))
    return ReviewSession(reviewer, reviewer.waiting(send_withheld=True)).run()


def _promote(library: Path | None, staging: Path) -> None:
    with progress_bar("Promoting") as progress:
        done = Cat(library=library, staging=staging).promote(progress=progress)
    places = [*library_arguments(library), *(["--staging", staging] if staging != STAGING else [])]
    outcomes.show(promotion_prompt.offer(done, library, staging, ()), ["ingest", *map(str, places)], as_json=False)
