"""Editions of a document, an agent's calls, and a person at a terminal."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pexpect
from PIL import Image
from reportlab.lib.utils import ImageReader

from cat.cli.main import UNFORESEEN
from tests.builders.pdf import Pdf, prose
from tests.workspace import CAT, load

AGENT = {"kind": "agent", "id": "drafter", "model": "stand-in-1"}
KEYS, FINISH, STOP, BACK = "0 Stop", "0 Finish", "0  Stop", "0  Back"
"""The ends of a walk's question and of its last, and of a list of choices."""

KILLED_AT_STEP = """
import os, sys
from cat.cli.main import main
steps = [int(sys.argv.pop())]
def count(event, _):
    if event in ("os.rename", "os.rmdir"):
        steps[0] -= 1
        if steps[0] < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(count)
main()
"""


def guide(path, chapters=(("Harbour", 0), ("Orchard", 10)), pictures=(), bars=None, ink="black"):
    """A page for each (title, seed of its words). `pictures` are colours, set on the first page. `bars` are the
    heights of a chart that is drawn on the last."""
    pdf = Pdf(path)
    for number, (title, seed) in enumerate(chapters):
        if number:
            pdf.page()
        pdf.heading(title, level=1).paragraph(prose(4, seed))
        for position, colour in enumerate(() if number else pictures):
            pdf.canvas.drawImage(ImageReader(Image.new("RGB", (60, 40), colour)), 72, 480 - 130 * position, 150, 100)
    pdf.canvas.setStrokeColor(ink)
    for position, height in enumerate(bars or ()):
        pdf.canvas.circle(100 + 60 * position, 300 + height, 10)
    if bars:
        pdf.at(72, 540, "Figure 1. Yields by year")
    return pdf.save()


def record(ws, kind, drafts, code=0, name="drafts.json", **head):
    (ws / name).write_text(json.dumps({"drafted_by": AGENT, "drafts": drafts} | head))
    return ws.run(f"{kind}:record", name, code=code)


def summary(task, text=None):
    return {"block": task["block"], "source_hash": task["source_hash"], "text": text or f"About {task['title']}."}


def summarise_all(ws):
    record(ws, "summaries", [summary(task) for task in ws.json("summaries:next", "--n", 99)])


def verdict(task, text, role="figure"):
    echoed = {key: task[key] for key in ("entry", "image", "source_hash")}
    return echoed | {"role": role, "saw": f"Saw: {text}", "text": text}


def describe_all(ws, *texts):
    tasks = ws.json("images:next")
    record(ws, "images", [verdict(task, text) for task, text in zip(tasks, texts, strict=True)])


def write_verdicts(ws, drafts, slug="guide", saw="A swatch."):
    """As with an editor."""
    own = {image: {"role": "figure", "saw": saw, "draft": text} for image, text in drafts.items()}
    head = {"$schema": "folio-image-verdicts/v1", "inspected_by": AGENT, "inspected_at": "2026-01-01"}
    ws.library.mkdir(exist_ok=True)
    (ws.library / "image-verdicts.json").write_text(json.dumps(head | {"verdicts": {slug: own}}))


def descriptions(entry):
    """Each picture's (text, state) by its colour, read from its own pixels; None where it has none."""
    found = {}
    for image in load(entry / "images.json")["images"]:
        colour = "#{:02x}{:02x}{:02x}".format(*Image.open(entry / image["file"]).convert("RGB").getpixel((0, 0)))
        slot = image.get("narrative")
        found[colour] = (slot[0]["text"], slot[0]["state"]) if isinstance(slot, list) else None
    return found


def summaries(entry):
    held = {Path(one["source"]).stem: one["narrative"][0] for one in load(entry / "summaries.json")["summaries"]}
    return {section: (one["text"], one["state"]) for section, one in held.items()}


def at_terminal(ws, *arguments, answers=(), code=0, env=None):
    """Run in a pseudo-terminal. Each answer is (what to wait for, the key to press or a function to call first)."""
    env = (
        os.environ
        | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "NO_COLOR": "", "PYTHONUTF8": "1"}
        | (env or {})
    )
    child = pexpect.spawn(str(CAT), list(map(str, arguments)), cwd=ws.root, env=env, encoding="utf-8", timeout=120)
    child.delaybeforesend, child.ptyproc.delayafterclose, said = None, 0, ""
    for awaited, key in answers:
        child.expect_exact(awaited)
        said += child.before + awaited
        child.send(key() if callable(key) else key)
    said += child.read()
    child.wait()
    assert "Traceback" not in said, said
    assert UNFORESEEN not in said, said
    assert child.exitstatus == code, said
    return said


def killed_at(step, ws, *arguments):
    """Whether the command was still going after `step` renames and removals of folders, and was killed there."""
    command = [sys.executable, "-c", KILLED_AT_STEP, *arguments, str(step)]
    return subprocess.run(command, cwd=ws.root, capture_output=True).returncode == -9
