"""The tool as users get it: built, installed outside the checkout, and its library cloned."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.workspace import CAT, Workspace

PROJECT = Path(__file__).parents[2]
UV = CAT.with_name("uv")
INSTALL_BYTES = 450 * 10**6


def run(*command, cwd=None, env=None):
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit_all(folder):
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "All", cwd=folder)


@pytest.fixture
def repository(tmp_path):
    """The source as it is now, committed or not."""
    copy = tmp_path / "source"
    for name in ("cat", "rungs", "schemas"):
        shutil.copytree(PROJECT / name, copy / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, copy)
    assert not any(path.is_symlink() for path in copy.rglob("*")), "a clone with core.symlinks=false would lose it"
    commit_all(copy)
    return copy


def do_the_main_job(program, folder):
    shutil.copytree(PROJECT / "uploads", folder / "uploads")
    run(program, "ingest", "uploads", "--promote", cwd=folder)
    run(program, "check:l1-complete", "--strict", cwd=folder)
    assert "Garden Pump Manual" in run(program, "library:search", "impeller", cwd=folder)
    run(program, "library:viz", "--out", "site", cwd=folder)
    run(program, "doctor", cwd=folder)
    assert (folder / "site/index.html").exists()
    assert (folder / "library/context.jsonld").exists()


def test_pip_installs_a_wheel_that_is_small_enough(repository, tmp_path):
    run(UV, "build", "--python", sys.executable, "--out-dir", tmp_path / "dist", repository)
    shutil.rmtree(repository)
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    [wheel] = tmp_path.glob("dist/*.whl")
    run(sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "--no-compile", wheel)
    do_the_main_job(environment / "bin/cat", tmp_path / "work")
    assert sum(path.lstat().st_size for path in environment.rglob("*")) < INSTALL_BYTES


def test_uv_installs_it_as_a_tool_from_a_git_url(repository, tmp_path):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    run(UV, "tool", "install", "--python", sys.executable, f"git+{repository.as_uri()}", env=places)
    do_the_main_job(tmp_path / "bin/cat-ingest", tmp_path / "work")
    assert run(tmp_path / "bin/cat", repository / "README.md") == (PROJECT / "README.md").read_text()


def test_a_library_survives_a_clone_that_converts_line_endings(tmp_path):
    first = Workspace(shutil.copytree(PROJECT / "uploads", tmp_path / "first/uploads").parent)
    (first / "uploads/rain-gauge.csv").unlink()
    first.ingest("uploads")
    (first / ".gitattributes").write_text("*.pdf binary\n")
    commit_all(first.root)
    run("git", "clone", "-q", "-c", "core.autocrlf=true", first.root, tmp_path / "clone")

    clone = Workspace(tmp_path / "clone")
    assert b"\r\n" in (clone / "cat.toml").read_bytes()
    assert not (clone.library / ".cat").exists()
    clone.run("check:l1-complete", "--strict")
    clone.run("library:jsonld", "--check")
    assert clone.json("ingest", "uploads", "--promote")["counts"] == {"unchanged": 3}
    assert run("git", "status", "--porcelain", cwd=clone.root) == ""
