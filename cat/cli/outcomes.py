"""The end of an ingest: what became of each file, and the line that would go on."""

from collections import Counter

from cat.cli.terminal import command_line, say, say_json, tell
from cat.files import shown
from cat.gate import WAIVABLE
from cat.ingest.outcome import Outcome
from cat.wording import tally

LISTED_UNCHANGED = 10
"""Past this many, unchanged files are only counted, so that what did change stays on the screen."""


def show(outcomes: list[Outcome], arguments: list[str], as_json: bool) -> None:
    counts = Counter(outcome.status for outcome in outcomes)
    ways_on = _ways_on(outcomes, [argument for argument in arguments if argument != "--json"])
    for outcome in outcomes:
        if outcome.status == "refused":
            tell(f"refused    {_breaks_marked(outcome.file)}: {outcome.reason}")
        elif not as_json and (outcome.status != "unchanged" or counts["unchanged"] <= LISTED_UNCHANGED):
            say(_breaks_marked(_line(outcome)))
            for finding in outcome.unmet:
                say(f"           {finding.name} is unmet: {finding.detail}")
        for note in outcome.notes:
            tell(f"           {outcome.slug}: {_breaks_marked(note)}")
    if as_json:
        say_json({"files": outcomes, "counts": counts, "next": list(ways_on.values())})
        return
    say(f"{tally(counts)}.")
    for purpose, line in ways_on.items():
        say(f"{purpose}\n  {line}")


def _breaks_marked(text: str) -> str:
    return text.replace("\n", "\ufffd")


def _line(outcome: Outcome) -> str:
    line = f"{outcome.status:10} {outcome.file}"
    line += f" -> {shown(outcome.entry)}" if outcome.entry else f": {outcome.reason}"
    details = [outcome.summary or outcome.rung, *(f"{name} waived" for name in outcome.waived)]
    return line + (f" ({'; '.join(filter(None, details))})" if any(details) else "")


def _ways_on(outcomes: list[Outcome], arguments: list[str]) -> dict[str, str]:
    """The user's own call, with what it lacks put before any `--`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)

    def line(*added: str) -> str:
        return command_line(
            *arguments[:end], *([] if "--promote" in arguments else ["--promote"]), *added, *arguments[end:]
        )

    ways = {}
    if unmet := sorted({finding.name for outcome in outcomes for finding in outcome.unmet} & set(WAIVABLE)):
        waivers = [word for name in unmet for word in ("--waive", name)]
        ways[f"To promote with {' and '.join(unmet)} left unmet:"] = line(*waivers)
    if any(outcome.status == "staged" for outcome in outcomes):
        ways["To promote, once that is met:" if unmet else "To promote:"] = line()
    return ways
