"""Run the installed command as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from cat.cli.main import UNFORESEEN

CAT = Path(sys.executable).with_name("cat")


class Workspace:
    def __init__(self, root):
        self.root = root
        self.library = root / "library"
        self.staging = root / "ingest-staging"

    def __truediv__(self, name):
        return self.root / name

    def run(self, *arguments, code=0, env=None):
        """Run `cat`, and insist on the exit code (None for any) and on no traceback."""
        result = subprocess.run(
            [CAT, *map(str, arguments)],
            cwd=self.root,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        said = result.stdout + result.stderr
        assert "Traceback" not in said, said
        assert UNFORESEEN not in said, said
        assert code is None or result.returncode == code, f"exit {result.returncode}: {said}"
        return result

    def json(self, *arguments, code=0, env=None):
        return json.loads(self.run(*arguments, "--json", code=code, env=env).stdout)

    def ingest(self, *arguments):
        """Promote one file, figures undescribed, and return its entry's folder."""
        report = self.json("ingest", *arguments, "--promote", "--waive", "image-descriptions")
        return self.root / report["files"][0]["entry"]


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def snapshot(folder):
    """Every file's bytes, by relative path, without the caches."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".cat" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
