"""The script `cat` must be invisible to anyone who wanted the system's."""

import os
import shutil
import subprocess
import sys

import pexpect
import pytest

from cat.commands import COMMANDS
from tests.workspace import CAT

SYSTEM_CAT = shutil.which("cat", path=os.defpath)


def run(program, arguments, folder, path=f"{CAT.parent}{os.pathsep}{os.defpath}"):
    result = subprocess.run(
        ["cat", *arguments], executable=program, cwd=folder, input=b"\xffpiped", capture_output=True, env={"PATH": path}
    )
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize(
    "arguments",
    [[], ["-"], ["data"], ["-n", "data"], ["ingest"], ["injest"], ["absent.txt"], ["digest", "data"], ["--version"]],
)
def test_other_calls_behave_as_if_we_were_not_there(tmp_path, arguments):
    for name in ("data", "ingest", "injest"):
        (tmp_path / name).write_bytes(b"\x00\xfe bytes\n")
    assert run(CAT, arguments, tmp_path) == run(SYSTEM_CAT, arguments, tmp_path)


def test_a_closed_pipe_ends_it_by_sigpipe():
    script = f"'{CAT}' /dev/zero | head -c 1 >/dev/null; echo ${{PIPESTATUS[0]}}"
    result = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("141\n", "")


def test_two_copies_on_the_path_do_not_hand_over_to_each_other(tmp_path):
    shutil.copy(CAT, tmp_path / "cat")
    assert run(CAT, [], tmp_path, f"{CAT.parent}{os.pathsep}{tmp_path}")[:2] == (0, b"\xffpiped")


def test_a_near_miss_gets_a_suggestion_at_a_terminal(tmp_path):
    said, status = pexpect.run(f"{CAT} injest a.pdf", cwd=tmp_path, withexitstatus=True)
    assert b"Did you mean `cat ingest`?" in said and status == 1


@pytest.mark.parametrize("module", ["cat.launch", "cat.cli.main"])
def test_windows_is_told_what_to_do(module):
    script = f"import sys; sys.modules['fcntl'] = None; from {module} import main; sys.platform = 'win32'; main()"
    result = subprocess.run([sys.executable, "-c", script, "doctor"], capture_output=True, text=True)
    assert result.returncode == 1 and "wsl --install" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("program", [[CAT.with_name("cat-ingest")], [sys.executable, "-m", "cat"]])
def test_the_other_names_never_hand_over(tmp_path, program):
    (tmp_path / "data").write_text("private")
    result = subprocess.run([*program, "data"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "not a command" in result.stderr


def test_help_lists_every_command(ws):
    listed = [line.split()[0] for line in ws.run("--help").stdout.splitlines() if line.startswith("  ")]
    assert listed == list(COMMANDS)


def test_completion_leaves_file_names_to_bash(ws):
    (ws / "library").mkdir()
    (ws / "script").write_text(ws.run("completion").stdout)

    def offered(line):
        probe = 'source ./script; COMP_LINE=$1 COMP_POINT=${#1}; _cat_ingest; echo "${COMPREPLY[@]}"'
        return subprocess.run(
            ["bash", "-c", probe, "-", line], cwd=ws.root, capture_output=True, text=True
        ).stdout.split()

    assert offered("cat ") == offered("cat lib") == offered("cat notes.txt ing") == offered("cat ingest up") == []
    assert offered("cat ing") == ["ingest"]
    assert offered("cat library:sea") == ["search"]
    assert offered("cat ingest --prom") == ["--promote"]
    assert "-o default" in (ws / "script").read_text()


def test_doctor_says_how_to_get_what_is_missing(ws):
    assert all(check["present"] for check in ws.json("doctor") if check["name"] != "path")
    (ws / "cat.toml").write_text("[limits]\npagez = 1\n")
    checks = {check["name"]: check for check in ws.json("doctor", code=1, env={"PATH": str(ws.root)})}
    assert "pagez" in checks["workspace"]["detail"]
    assert "export PATH" in checks["path"]["detail"]
