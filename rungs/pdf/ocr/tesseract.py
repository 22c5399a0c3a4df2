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
AUTO = "auto"
WHOLE_PAGE, SPARSE_TEXT = 3, 11
"""Tesseract's page segmentation modes."""
SURE_SCRIPT = 0.25
"""Low, as Chinese scores little more than Japanese. The script is asked for only after a poor reading."""


class OcrError(Exception):
    """Tesseract is missing, or gave no result for a page."""


class Engine(Struct, frozen=True):
    version: str
    language: str
    detects_orientation: bool
    choices: tuple[str, ...] = ()
    """The packs that may be tried in place of `language`; none if the user chose that."""

    def hocr(self, image: Path, packs: str, dpi: int, deadline: float, mode: int = WHOLE_PAGE) -> bytes:
        return _run(image, "hocr", packs, f"--dpi {dpi} --psm {mode} -c tessedit_create_hocr=1", deadline)

    def orientation(self, image: Path, dpi: int, deadline: float) -> tuple[int | None, str | None]:
        """The clockwise turn that would set the text upright, and its script; None if there is too little to tell."""
        if not self.detects_orientation:
            return None, None
        try:
            report = _run(image, "osd", "osd", f"--dpi {dpi} --psm 0", deadline).decode(errors="replace")
        except OcrError:
            return None, None
        turn = re.search(r"Rotate: (\d+)", report)
        script = re.search(r"Script: (\w+)\s+Script confidence: ([\d.]+)", report)
        return int(turn[1]) if turn else None, script[1] if script and float(script[2]) >= SURE_SCRIPT else None


def find_engine(language: str) -> Engine:
    """Tesseract on PATH or beside Python. Raises OcrError without it, and refuses a language that it lacks."""
    program = shutil.which("tesseract") or shutil.which("tesseract", path=Path(sys.executable).parent)
    if program is None:
        raise OcrError(f"Tesseract is not installed; install it with {INSTALL}")
    installed = _ask(program, "--list-langs", os.environ.get("TESSDATA_PREFIX"))[1:]
    choices = tuple(sorted(set(installed) - {"osd"})) if language == AUTO else ()
    if language == AUTO:
        language = "eng" if "eng" in choices or not choices else choices[0]
    if missing := [code for code in language.split("+") if code not in installed]:
        raise RefusalError(_how_to_install(missing, installed))
    pytesseract.pytesseract.tesseract_cmd = program
    # One page to a process is faster than Tesseract's own threads. pytesseract passes on only this environment.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    return Engine(" ".join(_ask(program, "--version")[:1]), language, "osd" in installed, choices)


def _how_to_install(missing: list[str], installed: list[str]) -> str:
    choices = ", ".join(code for code in installed if code != "osd") or "none"
    if not all(re.fullmatch(r"[a-z]{3}(_[a-z]+)*", code) for code in missing):
        return f"{'+'.join(missing)!r} is no Tesseract language; give --ocr-lang a code like fra (installed: {choices})"
    lacking = f"it needs OCR, and Tesseract lacks the language {', '.join(missing)} (installed: {choices})"
    return f"{lacking}; install it with {install_command(missing)}"


def install_command(codes: list[str]) -> str:
    packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in codes)
    return f"`sudo apt-get install {packages}` or `brew install tesseract-lang`"


@cache
def _ask(program: str, question: str, _data_folder: str | None = None) -> list[str]:
    """The answer is remembered for each folder of languages, since it differs between them."""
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
