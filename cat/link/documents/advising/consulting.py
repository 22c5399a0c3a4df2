"""A model's part in a run. It can take minutes, so the library is not locked while it lasts."""

from contextlib import closing, suppress
from typing import Any

from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import DamagedFileError
from cat.link.documents.advising import advice, judging, proposing
from cat.link.documents.advising.advice import Advice, Said
from cat.link.documents.marks import Scan
from cat.link.documents.report import Report
from cat.link.documents.resolving.linking import Linking
from cat.link.documents.settings import Settings
from cat.model.client import Client
from cat.model.errors import ModelError
from cat.model.settings import ModelSettings


def consult(library: Library, scans: list[Scan], model: ModelSettings, settings: Settings, report: Report) -> Advice:
    """Whatever was answered before the budget or the endpoint gave out is kept."""
    withheld, entries = Withheld(library), {entry.slug: entry for entry in library.entries()}
    readable = {
        scan.slug: scan
        for scan in scans
        if scan.slug in entries
        and (settings.send_withheld or not withheld.covers(entries[scan.slug]))
        and (settings.send_records or not scan.tabular)
    }
    said = {slug: Said(scan.stamp) for slug, scan in readable.items()}
    refused: list[Any] = []
    with closing(Client(model, library.cache("model"))) as client:
        try:
            for slug, scan in readable.items() if model.name else ():
                with suppress(DamagedFileError):  # The scan has reported it.
                    said[slug].lines += proposing.propose(client, entries[slug], scan, refused)
            linking = Linking(advice.with_proposed(scans, said), settings.roles)
            for spot, judgement in judging.judge(client, linking, settings.gate, readable, refused):
                said[spot.slug].judgements[advice.question(spot)] = judgement
        except ModelError as error:
            report.problems.append(str(error))
    spent = client.spent
    report.model_requests, report.model_tokens = spent.requests, spent.tokens
    report.notes.append(f"Model requests: {spent.requests:,} made, {spent.cached:,} cached, {spent.tokens:,} tokens.")
    if refused:
        report.notes.append(f"Lines that the model would not answer, left to the rules: {len(refused):,}.")
    if unsent := len(scans) - len(readable):
        report.notes.append(
            f"Entries not sent to the model: {unsent:,}. Sheets need --models-read-records, "
            "and withheld entries --send-withheld."
        )
    return said
