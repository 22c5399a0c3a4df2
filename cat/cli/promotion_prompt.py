"""Offer options after a refused promotion, at a terminal."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from cat.api import Cat
from cat.approval import NotApprovedError
from cat.cli import keys
from cat.cli.terminal import progress_bar, tell
from cat.cli.viewing import open_picture, typed
from cat.entry import narrative
from cat.gate import WAIVABLE
from cat.ingest.outcome import Outcome
from cat.model.settings import ModelSettings, configured
from cat.review import images, verdicts
from cat.review.documents import Document, documents
from cat.review.drafts import Draft, Drafts
from cat.review.views import Views
from cat.workspace import Workspace

MARKS = {
    "Decorative": ("decorative", "Decoration that carries no information."),
    "A logo": ("logo", "A logo."),
    "A scanned page": ("page-scan", "A scanned page."),
}


def offer(outcomes: list[Outcome], library: Path | None, staging: Path, waived: tuple[str, ...]) -> list[Outcome]:
    """The outcomes as they stand once the person has chosen. Without a terminal, as they were."""
    workspace, cat = Workspace(), Cat(library=library, staging=staging)
    while keys.at_terminal() and (held := list(filter(_is_held_up, outcomes))):
        options = _Options(workspace, staging, held).options()
        for outcome in held:
            tell(f"{outcome.file} was not promoted: {outcome.reason}")
        if (choice := keys.choose("How do you want to go on?", list(options))) is None:
            break
        waive = (*waived, *list(options.values())[choice]())
        outcomes = [_promote(cat, one, waive) if one in held else one for one in outcomes]
    return outcomes


def _is_held_up(outcome: Outcome) -> bool:
    unmet = {finding.name for finding in outcome.unmet}
    return outcome.status == "refused" and bool(unmet) and unmet <= set(WAIVABLE)


def _promote(cat: Cat, before: Outcome, waive: tuple[str, ...]) -> Outcome:
    (after,) = cat.promote(waive, before.slug)
    return structs.replace(after, file=before.file, rung=before.rung, change=before.change, was=before.was)


class _Options:
    """Each option does its work, and returns the requirements that are to be waived."""

    def __init__(self, workspace: Workspace, staging: Path, held: list[Outcome]) -> None:
        self.workspace, self.staging, self.held = workspace, workspace.staging(staging), held

    def options(self) -> dict[str, Callable[[], list[str]]]:
        unmet = sorted({finding.name for outcome in self.held for finding in outcome.unmet})
        options = {f"Promote anyway, with {' and '.join(unmet)} left unmet": lambda: unmet}
        if verdicts.REQUIREMENT in unmet:
            options["Look at each image, and say what it is with one key"] = self._look
            with contextlib.suppress(NotApprovedError):
                if model := configured(self.workspace):
                    send = f"Send the images to {model.name} at {model.endpoint} for drafts"
                    options[send] = partial(self._draft, model)
        return options

    def _documents(self) -> list[Document]:
        return [documents(self.workspace, self.staging, slug=outcome.slug)[0] for outcome in self.held]

    def _draft(self, model: ModelSettings) -> list[str]:
        from cat.cli.drafting import show
        from cat.review.drafting import Drafter

        with Drafter(self.workspace, self.staging, model) as drafter, progress_bar("Drafting") as progress:
            report = drafter.run(self._documents(), model.max_requests, ("images",), progress=progress)
        show(report)
        return []

    def _look(self) -> list[str]:
        """The verdicts are recorded together at the end, so that any can be taken back until then."""
        by = narrative.person(keys.reviewer())
        with Views(self.workspace.limits) as views:
            found = (task for document in self._documents() for task in images.tasks(document, views, tell))
            tasks = [task for task in found if not task.image.startswith("vfig-")]
        marked: list[Draft | None] = []
        try:
            while len(marked) < len(tasks) and _mark(tasks[len(marked)], marked, len(tasks)):
                pass
        finally:
            if given := list(filter(None, marked)):
                verdicts.record(self.workspace, self.staging, None, Drafts(by, given))
        return []


def _mark(task: images.Task, marked: list[Draft | None], total: int) -> bool:
    """Ask about one image, and add the answer to `marked`, or take the last one back. False to stop."""
    captioned = {f"The figure captioned: {caption}": ("figure", caption) for caption in task.captions}
    marks = MARKS | captioned
    choices = ["Open it", *marks, "A figure: type a description", "Skip", *(["Undo"] if marked else [])]
    question = f"\n[{len(marked) + 1}/{total}] {task.entry} {task.image}, on page {task.page}, is:"
    while (choice := keys.choose(question, choices)) == 0:
        open_picture(task.file)
    if choice is None:
        return False
    if choices[choice] == "Undo":
        marked.pop()
    elif choices[choice] == "Skip":
        marked.append(None)
    else:
        role, text = marks.get(choices[choice]) or ("figure", typed("What does it show?"))
        draft = Draft(entry=task.entry, image=task.image, source_hash=task.source_hash, role=role, saw=text, text=text)
        marked.append(draft if text else None)
    return True
