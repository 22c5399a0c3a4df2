"""Files of records, and ways to look at what linking made of them."""

import csv
import shutil
from pathlib import Path

import pexpect

from tests.workspace import CAT, load

CRM = Path(__file__).parents[2] / "samples" / "crm"
CRM_FILES = sorted(path.name for path in CRM.glob("*.csv"))


def copy_crm(folder):
    shutil.copytree(CRM, folder, dirs_exist_ok=True)


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def groups_in(path):
    """The groups of two or more in an `--out` file."""
    members = {}
    for record, entity in read_csv(path)[1:]:
        members.setdefault(entity, set()).add(record)
    return {frozenset(group) for group in members.values() if len(group) > 1}


def nodes_of(library):
    return load(library / "links" / "records.jsonld")["@graph"]


def review(ws, *steps):
    """Run link:review at a terminal. Each step is text to wait for and the key to press then."""
    child = pexpect.spawn(str(CAT), ["link:review"], cwd=ws.root, encoding="utf-8", timeout=120, dimensions=(40, 120))
    child.delaybeforesend = None
    screen = ""
    for expected, key in steps:
        child.expect_exact(expected)
        screen += child.before + child.after
        child.send(key)
    child.expect(pexpect.EOF)
    child.close()
    return screen + child.before, child.exitstatus
