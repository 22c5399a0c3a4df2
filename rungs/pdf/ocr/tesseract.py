"""Find and run the Tesseract program."""

import os
import re
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytesseract
from msgspec import Struct

from rungs.refusal import RefusalError

INSTALL = "`sudo apt-get install tesseract-ocr` or `brew install tesseract`"
WHOLE_PAGE, SPARSE_TEXT = 3, 11
"""Tesseract's page segmentation modes."""


class OcrError(Exception):
    """Tesseract is missing, or gave no result for a page."""


class Engine(Struct, frozen=True):
    version: str
    language: str
    detects_orientation: bool

    def hocr(self, image: Path, dpi: int, deadline: float, mode: int = WHOLE_PAGE) -> bytes:
        return _run(image, "hocr", self.language, f"--dpi {dpi} --psm {mode} -c tessedit_create_hocr=1", deadline)

    def orientation(self, image: Path, dpi: int, deadline: float) -> int | None:
        """The clockwise turn that would set the text upright; None if there is too little text to tell."""
        if not self.detects_orientation:
            return None
        try:
            report = _run(image, "osd", "osd", f"--dpi {dpi} --psm 0", deadline)
        except OcrError:
            return None
        turn = re.search(rb"Rotate: (\d+)", report)
        return int(turn[1]) if turn else None


def find_engine(language: str) -> Engine:
    """Tesseract on PATH or beside Python. Raises OcrError without it, and refuses a language that it lacks."""
    program = shutil.which("tesseract") or shutil.which("tesseract", path=Path(sys.executable).parent)
    if program is None:
        raise OcrError(f"Tesseract is not installed; install it with {INSTALL}")
    installed = _ask(program, "--list-langs")[1:]
    if missing := [code for code in language.split("+") if code not in installed]:
        raise RefusalError(_how_to_install(missing, installed))
    pytesseract.pytesseract.tesseract_cmd = program
    # One page to a process is faster than Tesseract's own threads. pytesseract passes on only this environment.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    return Engine(" ".join(_ask(program, "--version")[:1]), language, "osd" in installed)


def _how_to_install(missing: list[str], installed: list[str]) -> str:
    choices = ", ".join(code for code in installed if code != "osd") or "none"
    if not all(re.fullmatch(r"[a-z]{3}(_[a-z]+)*", code) for code in missing):
        return f"{'+'.join(missing)!r} is no Tesseract language; give --ocr-lang a code like fra (installed: {choices})"
    packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in missing)
    return (
        f"it needs OCR, and Tesseract lacks the language {', '.join(missing)} (installed: {choices}); "
        f"install it with `sudo apt-get install {packages}` or `brew install tesseract-lang`"
    )


@cache
def _ask(program: str, question: str) -> list[str]:
    try:
        answer = subprocess.run([program, question], capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrError(f"Tesseract does not start; install it again with {INSTALL}") from error
    return answer.stdout.splitlines()


def _run(image: Path, extension: str, language: str, settings: str, deadline: float) -> bytes:
    # Not pytesseract's image_to_* functions: a killed worker would leave their files in the system's temporary folder.
    output = image.with_suffix(f".{extension}")
    output.unlink(missing_ok=True)
    seconds = max(deadline - time.monotonic(), 0.001)
    try:
        pytesseract.pytesseract.run_tesseract(
            str(image), str(image.with_suffix("")), "", language, settings, 0, seconds
        )
        return output.read_bytes()
    except pytesseract.TesseractError as error:
        raise OcrError(f"Tesseract failed ({error.message or f'status {error.status}'})") from error
    except RuntimeError as error:
        raise OcrError("OCR took too long; raise `ocr_page_seconds` under [limits] in cat.toml") from error
    except FileNotFoundError as error:
        raise OcrError("Tesseract wrote no result") from error
