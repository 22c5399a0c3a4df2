"""Read one page's pixels: the right way up, in its own language, and whatever the colour of its ground."""

from pathlib import Path

from msgspec import Struct
from PIL import Image

from rungs.pdf.ocr import hocr, language, panels, raster, typeface
from rungs.pdf.ocr.hocr import Report
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.ocr.tesseract import SPARSE_TEXT, WHOLE_PAGE, Engine

FEW_WORDS = 20
"""Characters."""
BLIND_TRIES = 3
"""How many other scripts' packs are tried on print whose script cannot be told."""
FLUENT = 0.6
"""The share of sure characters under which the script is checked: Cyrillic read as English can reach a half."""


class Recognition(Struct):
    """Boxes are in pixels of the page once it is straightened by `skew` and then turned clockwise by `turn`."""

    report: Report
    turn: int
    skew: float
    scale: float
    illegible: bool
    """The page has lines of print, and hardly any could be read."""
    is_mostly_print: bool
    """Of an illegible page: it is a page of text, and no poster or slide with a little lettering."""
    packs: str
    """The language packs that it was read with."""
    wanted: str | None = None
    """The pack of the language or script that it seems to be in, if that is not among them."""
    script: str | None = None
    """Where it is the script that those packs lack."""


def recognise_page(page: Raster, engine: Engine, file: Path, deadline: float) -> Recognition:
    image, sideways, skew = raster.levelled(page.image)
    dpi = min(max(round(page.scale * 72), raster.DPI // 2), 2 * raster.DPI)
    best = _Best(image, engine, file, dpi, deadline)
    ink = raster.glance(image, 2 * raster.GLANCE_SIDE)
    best.read(90 * sideways + 180 * raster.looks_inverted(ink[::-1].T if sideways else ink))
    if plain := panels.as_dark_on_white(image):
        best.read(best.turn, image=plain)
    script = _find_turn_and_script(best)
    # Layout analysis takes a few words on a sign or a slide for part of a picture.
    if not best.report.sure_characters:
        best.read(best.turn, mode=SPARSE_TEXT)
    # Capitals and noise pass for Cyrillic, so the words have the last say.
    spoken = language.language_of(best.report.text, best.packs)
    if spoken and (spoken in best.packs.split("+") or best.report.is_plainly_good):
        script = None
    wanted = language.BY_SCRIPT[script][0] if script else _find_language(best)
    image = raster.turned(best.image, best.turn)
    for line in best.report.lines:
        typeface.inspect(line, image)
    illegible = bool(script) or _is_illegible(best.report, image)
    is_mostly_print = illegible and raster.is_page_of_print(image)
    return Recognition(best.report, best.turn, skew, page.scale, illegible, is_mostly_print, best.packs, wanted, script)


class _Best:
    """The best of the readings tried so far, and how it was made."""

    def __init__(self, image: Image.Image, engine: Engine, file: Path, dpi: int, deadline: float) -> None:
        self.image, self.engine, self.packs = image, engine, engine.language
        self.turn, self.mode, self.report = 0, WHOLE_PAGE, Report([], [])
        self._file, self._dpi, self._deadline = file, dpi, deadline
        self._tried: set[tuple[int, str, int, int]] = set()

    def read(
        self, turn: int, packs: str = "", mode: int = 0, image: Image.Image | None = None, odds: float = 1
    ) -> None:
        """It becomes the best if it has more than `odds` times the sure characters."""
        packs, mode, image = packs or self.packs, mode or self.mode, image or self.image
        if (attempt := (turn, packs, mode, id(image))) in self._tried:
            return
        raster.turned(image, turn).save(self._file)
        report = hocr.parse(self.engine.hocr(self._file, packs, self._dpi, self._deadline, mode))
        is_better = (report.sure_characters, turn == 0) > (odds * self.report.sure_characters, self.turn == 0)
        if not self._tried or (is_better and (mode == WHOLE_PAGE or report.is_plainly_good)):
            self.report, self.turn, self.packs, self.mode, self.image = report, turn, packs, mode, image
        self._tried.add(attempt)

    def orientation(self) -> tuple[int | None, str | None]:
        self.image.save(self._file)
        return self.engine.orientation(self._file, self._dpi, self._deadline)


def _find_turn_and_script(best: _Best) -> str | None:
    """The shape of the lines nearly always tells, so detection is run only after a poor reading.

    Returns the script if no pack in use reads it.
    """
    if best.report.is_plainly_good and best.report.sure_share >= FLUENT:
        return None
    if best.turn == 0 and not best.report.lines and not raster.looks_printed(best.image):
        return None
    turn, script = best.orientation()
    packs = language.BY_SCRIPT.get(script or "", ())
    is_foreign = bool(packs) and not set(packs) & set(best.packs.split("+"))
    usable = [code for code in packs if code in best.engine.choices] if is_foreign else []
    if not packs and not best.report.is_plainly_good and raster.looks_printed(best.image):
        usable = [codes[0] for codes in dict.fromkeys(language.BY_SCRIPT.values()) if codes[0] in best.engine.choices]
        usable = [code for code in usable if code not in best.packs.split("+")][:BLIND_TRIES]
    # Simplified and traditional Chinese and Japanese share a script; other languages are told apart by their words.
    for code in usable if script in ("Han", None) else usable[:1]:
        best.read(turn or 0, language.packs_for(code, best.engine.choices))
    for other in (0, 180, 90, 270) if turn is None else (turn, 0):
        if not best.report.is_plainly_good:
            best.read(other)
    return script if is_foreign and not usable and script != "Latin" and best.report.sure_share < FLUENT else None


def _find_language(best: _Best) -> str | None:
    """Read the page again if it is in another language. Returns that language's pack if it cannot be used."""
    text = best.report.text
    code = language.language_of(text, best.packs)
    if not code and best.packs == "eng" and (guess := language.likeliest(text, best.engine.choices)):
        best.read(best.turn, guess)
    if not code or code in best.packs.split("+"):
        return None
    if code not in best.engine.choices:
        return None if code == "eng" else code
    # The wrong pack is often sure of its mistakes, so the right one need not be surer.
    best.read(best.turn, language.packs_for(code, best.engine.choices), odds=0.8)
    return None


def _is_illegible(report: Report, image: Image.Image) -> bool:
    """Tesseract reads another script either as unsure words or as none."""
    if report.is_plainly_good:
        return False
    return report.is_unreadable_print or (report.sure_characters < FEW_WORDS and raster.looks_printed(image))
