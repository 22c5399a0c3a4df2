"""Change several files under one folder so that a crash leaves all of the changes or none.

The new contents are written aside first. The plan that names their places is written last, and is the commitment:
whoever next locks the folder carries out a plan that it finds, and throws away contents that have none.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

from cat.files import dump_json, load_json, write_atomically

JOURNAL = ".journal"
PLAN = "plan.json"


def commit(root: Path, changes: Mapping[Path, bytes | None]) -> None:
    """Replace each file, or remove it where the content is None. Hold the folder's lock."""
    if not changes:
        return
    journal = root / JOURNAL
    journal.mkdir()
    try:
        for number, (path, data) in enumerate(changes.items()):
            if data is not None:
                path.parent.mkdir(exist_ok=True)
                write_atomically(journal / str(number), data)
        plan = [(str(path.relative_to(root)), data is not None) for path, data in changes.items()]
        write_atomically(journal / PLAN, dump_json(plan))
    finally:
        recover(root)


def recover(root: Path) -> None:
    journal = root / JOURNAL
    if journal.is_symlink():
        journal.unlink()
    elif journal.exists():
        if (plan := journal / PLAN).exists():
            for number, (name, kept) in enumerate(load_json(plan, list[tuple[str, bool]])):
                _carry_out(journal / str(number) if kept else None, root / name, root)
            plan.unlink()
        shutil.rmtree(journal)


def _carry_out(content: Path | None, target: Path, root: Path) -> None:
    if not target.parent.is_dir() or not target.parent.resolve().is_relative_to(root.resolve()):
        return
    if content is None:
        target.unlink(missing_ok=True)
    elif content.exists():
        content.replace(target)
