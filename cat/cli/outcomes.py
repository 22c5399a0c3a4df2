"""The end of an ingest: what became of each file, and the line that would go on."""

from collections import Counter
from typing import get_args

from cat.api.outcomes import Change, Outcome
from cat.cli.terminal import command_line, say, say_json, tell
from cat.files import shown
from cat.gate import WAIVABLE
from cat.wording import tally

LISTED_UNCHANGED = 10
"""Past this many, unchanged files are only counted, so that what did change stays on the screen."""


def show(outcomes: list[Outcome], arguments: list[str], as_json: bool) -> None:
    counts = Counter(outcome.status for outcome in outcomes)
    changes = Counter(outcome.change for outcome in outcomes if outcome.change)
    next_steps = _next_steps(outcomes, [argument for argument in arguments if argument != "--json"])
    for outcome in outcomes:
        if outcome.status == "refused":
            tell(f"refused    {_breaks_marked(outcome.file)}: {outcome.reason}")
        elif not as_json and (
            outcome.status != "unchanged" or outcome.change or counts["unchanged"] <= LISTED_UNCHANGED
        ):
            say(_breaks_marked(_line(outcome)))
            for finding in outcome.unmet:
                say(f"           {finding.name} is unmet: {finding.detail}")
        for note in outcome.notes:
            tell(f"           {outcome.slug}: {_breaks_marked(note)}")
    if as_json:
        say_json({"files": outcomes, "counts": counts, "changes": changes, "next": list(next_steps.values())})
        return
    say(f"{tally(counts)}.")
    if changes.keys() - {"added"} or (changes and counts["unchanged"]):
        say("Changes: " + ", ".join(f"{changes[change]:,} {change}" for change in get_args(Change)) + ".")
    for purpose, line in next_steps.items():
        say(f"{purpose}\n  {line}")


def exit_code(outcomes: list[Outcome]) -> int:
    refused = [outcome for outcome in outcomes if outcome.status == "refused"]
    if not refused:
        return 0
    return 2 if all(outcome.undetermined for outcome in refused) else 1


def _breaks_marked(text: str) -> str:
    return text.replace("\n", "\ufffd")


def _line(outcome: Outcome) -> str:
    status = "moved" if outcome.status == "unchanged" and outcome.change else outcome.status
    line = f"{status:10} {outcome.file}"
    line += f" -> {shown(outcome.entry)}" if outcome.entry else f": {outcome.reason}"
    history = ["changed" if outcome.change == "changed" else None, outcome.was and f"moved from {outcome.was}"]
    details = [*history, outcome.summary or outcome.rung, *(f"{name} waived" for name in outcome.waived)]
    return line + (f" ({'; '.join(filter(None, details))})" if any(details) else "")


def _next_steps(outcomes: list[Outcome], arguments: list[str]) -> dict[str, str]:
    """The user's own call, with what it lacks put before any `--`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)

    def line(*added: str) -> str:
        return command_line(
            *arguments[:end], *([] if "--promote" in arguments else ["--promote"]), *added, *arguments[end:]
        )

    steps = {}
    if unmet := sorted({finding.name for outcome in outcomes for finding in outcome.unmet} & set(WAIVABLE)):
        waivers = [word for name in unmet for word in ("--waive", name)]
        steps[f"To promote with {' and '.join(unmet)} left unmet:"] = line(*waivers)
    if any(outcome.status == "staged" for outcome in outcomes):
        steps["To promote, once that is met:" if unmet else "To promote:"] = line()
    if any(outcome.change == "changed" and outcome.status == "refused" for outcome in outcomes):
        steps |= {} if "--replace" in arguments else {"To take in the new editions:": line("--replace")}
    return steps
