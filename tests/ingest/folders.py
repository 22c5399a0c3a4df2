"""A workspace that follows the folder docs/, driven through the API."""

import io
import pickle
import random
import subprocess

from cat.api import Cat
from cat.entry import holding
from cat.entry.status import Statuses
from cat.workers.worker import failure_of
from cat.workspace import Workspace
from tests.review.helpers import AGENT


def run_here(pool, tasks):
    for position, task in enumerate(tasks):
        try:
            yield position, pickle.loads(pickle.dumps(task))()
        except Exception as error:
            yield position, failure_of(error)


def sentence(seed):
    """Twelve words that no other seed's sentence has."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("bcdfghklmnprstvwz", k=7)) for _ in range(12)).capitalize() + "."


def document(title, *seeds):
    return f"# {title}\n\n" + "".join(f"## Part {seed}\n\n{sentence(seed)}\n\n" for seed in seeds)


class Folder:
    def __init__(self, root):
        self.root, self.docs, self.library = root, root / "docs", root / "library"
        self.docs.mkdir(parents=True, exist_ok=True)
        self.cat = Cat(root)

    def write(self, name, text):
        (self.docs / name).parent.mkdir(parents=True, exist_ok=True)
        (self.docs / name).write_text(text)

    def move(self, name, to):
        (self.docs / to).parent.mkdir(parents=True, exist_ok=True)
        (self.docs / name).rename(self.docs / to)

    def sync(self, path="docs", **options):
        """What differs, as {slug: (change, status)}."""
        outcomes = self.cat.ingest(path, **{"text": True, "promote": True, "replace": True} | options)
        return {one.slug: (one.change, one.status) for one in outcomes if one.change or one.status == "refused"}

    def entry(self, slug):
        return Workspace(self.root).entry(slug)

    def statuses(self):
        library = Workspace(self.root).library()
        statuses = Statuses(library)
        return {entry.slug: statuses.of(entry) for entry in library.entries()}

    def labels(self):
        return {slug: status.labels for slug, status in self.statuses().items()}

    def text(self, slug):
        entry = self.entry(slug)[1]
        return "\n".join(map(entry.text, entry.sections))

    def withhold(self, slug):
        holding.withhold(*self.entry(slug), "it is not yet published")

    def release(self, slug):
        return holding.release(*self.entry(slug))

    def summarise(self, slug, *positions):
        tasks = self.cat.next_summaries(99, slug, send_withheld=True)
        chosen = [tasks[position] for position in positions] if positions else tasks
        drafts = [{"block": one.block, "source_hash": one.source_hash, "text": f"On {one.title}."} for one in chosen]
        self.cat.record_summaries({"drafted_by": AGENT, "drafts": drafts})

    def published(self):
        """All that the exports and the agents' queue hold."""
        out = io.BytesIO()
        for form in ("chunks", "nquads"):
            self.cat.export(form, out)
        return out.getvalue().decode() + repr(self.cat.next_summaries(999))

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.org", *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")

    def clone(self, name="clone"):
        self.commit()
        self.git("clone", "-q", ".", self.root.parent / name)
        return Folder(self.root.parent / name)
