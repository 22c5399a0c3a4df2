"""cat ingest --expand, on mail."""

from tests.builders import documents
from tests.builders.mail import mbox, message


def test_attachments_become_entries_only_with_expand(ws):
    report = documents.report(ws / "report.pdf").read_bytes()
    tolls = [("tolls.csv", b"cargo,toll\nsalt,4\n"), ("tolls.csv", b"cargo,toll\nwool,7\n")]
    mbox(ws / "inbox.mbox", [message(attachments=tolls), message(forwarded=message(attachments=[("r.pdf", report)]))])
    assert ws.json("ingest", "inbox.mbox", "--promote")["counts"] == {"promoted": 1}
    assert ws.json("ingest", "inbox.mbox", "--promote", "--expand")["counts"] == {"unchanged": 1, "promoted": 3}
    ws.run("check:l1-complete")
