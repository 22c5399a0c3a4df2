"""What each kind of source says about itself beyond its sections. Field names are the keys they are stored under."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType


class TocEntry(Struct, omit_defaults=True):
    level: int
    title: str
    page: int | None
    source: Literal["outline", "inferred"]
    number: str | None
    confidence: float | None = None
    evidence: list[str] = []
    page_label: str | None = None


class PageLabel(Struct):
    physical: int
    label: str | None
    source: Literal["pdf-labels", "printed", "interpolated", "contents"] | None
    confidence: float
    evidence: list[str]


class Caption(Struct, omit_defaults=True):
    kind: Literal["figure", "table", "box", "chart", "algorithm", "listing"]
    number: str
    title: str
    page: int
    confidence: float
    evidence: list[str]
    page_label: str | None = None


class VectorLabel(Struct, rename="camel", gc=False):
    text: str
    bbox: tuple[float, float, float, float]
    intersects_drawing: bool
    fonts: list[str]
    sizes: list[float]


class VectorPage(Struct, rename="camel", omit_defaults=True):
    page: int
    rotation: int
    drawings: int
    raster_images_on_page: int
    caption_candidates: list[str]
    labels: list[VectorLabel]
    digest: str = ""
    """Identifies the drawing, on whichever page it stands."""


class FigureBox(Struct):
    """A figure as the page shows it: its pictures, drawing and lettering together."""

    page: int
    box: tuple[float, float, float, float]
    caption: str | None
    pictures: list[str]
    """The digests of the placed pictures in it, largest first."""
    is_one_picture: bool
    digest: str = ""
    """Identifies a figure that has no placed picture."""


class Findings(Struct):
    count: int
    items: list[str]

    @classmethod
    def of(cls, items: list[str]) -> "Findings":
        return cls(len(items), items)


class TocAlignment(Struct):
    listed_not_found: Findings
    found_not_listed: Findings
    page_mismatch: Findings


class Diagnostics(Struct, omit_defaults=True):
    pages_without_text: int
    likely_scanned: bool
    toc_entries: int
    sections: int
    chars_total: int
    toc_inferred_entries: int | None = None
    toc_inferred_mean_confidence: float | None = None
    toc_inferred_empty_share: float | None = None
    toc_inferred_method: Literal["contents", "font"] | None = None
    toc_alignment: TocAlignment | None = None
    figure_entries: int | None = None
    figure_sequence_gaps: list[str] | None = None
    page_label_conflicts: Findings | None = None
    furniture_lines_stripped: int | None = None


class Arxiv(Struct):
    id: str
    version: str | None
    """Digits only."""
    primary_class: str | None
    stamp_date: str | None


class OcrPage(Struct):
    page: int
    reason: str
    text: str


class Naming(Struct):
    """The title that a PDF prints, and what bears it out."""

    title: str | None = None
    page: int = 1
    basis: str = ""
    """What marks it as the title on that page."""
    agrees_with: list[str] = []
    """The second sources that give the same title. With none, it is only a proposal."""
    contradicted: dict[str, str] = {}
    """Why the Title or Author of `docinfo` is not to be believed."""


class Paged(Struct):
    """A PDF, or an image file read as pages."""

    pages: int
    toc_source: Literal["outline", "inferred", "undetermined", "none", "outline-unusable"]
    toc_undetermined_reason: str | None = None
    toc: list[TocEntry] = []
    labels: list[PageLabel] = []
    captions: list[Caption] = []
    docinfo: dict[str, str] = {}
    naming: Naming | None = None
    arxiv: Arxiv | None = None
    doi: str | None = None
    diagnostics: Diagnostics | None = None
    ocr_pages: list[OcrPage] = []
    vector_pages: list[VectorPage] | None = None
    """None where there is no text layer to take labels from."""
    figures: list[FigureBox] = []
    web_capture: bool = False
    """Printed from a browser, so that its smallest pictures are the site's chrome."""


class Deck(Struct):
    format: Literal["pptx", "odp", "ppt"]
    checks: dict[str, dict[str, Any]]
    """Accessibility findings, by check."""
    docinfo: dict[str, str] = {}


class Notebook(Struct):
    nbformat: str
    language: str | None
    cells: int


class TextFile(Struct):
    path: str
    sha256: str
    bytes: int
    lines: int | None
    format: Literal["markdown", "verbatim", "image"]


class Text(Struct):
    files: list[TextFile]


class Prose(Struct):
    format: Literal["docx", "odt", "html", "mhtml", "jats", "epub", "doc", "rtf", "eml", "mbox", "msg"]


class SheetTable(Struct):
    range: str
    """Such as A3:E20, header included."""
    headers: list[str]
    rows: int


class Sheet(Struct, omit_defaults=True):
    name: str
    headers: list[str]
    rows: int | None
    columns: int | None
    shape_source: Literal["dimension", "counted", "undetermined"]
    delimiter: str | None = None
    delimiter_source: Literal["sniffed", "undetermined"] | None = None
    tables: list[SheetTable] = []
    """Where the sheet holds several; `headers` are then the first one's."""

    def names(self) -> set[str]:
        return {*self.headers, *(name for table in self.tables for name in table.headers)}


class Dataset(Struct):
    format: Literal["xlsx", "xlsb", "xls", "ods", "csv"]
    sheets: list[Sheet]


class Member(Struct, gc=False):
    """A field left UNSET was never measured, as a directory's size is not; None means that measuring failed."""

    path: str
    kind: Literal["file", "directory", "symlink", "special"]
    bytes: int | UnsetType = UNSET
    mtime: str | UnsetType = UNSET
    sha256: str | UnsetType | None = UNSET
    mimetype_sniffed: str | UnsetType | None = UNSET
    mimetype_source: Literal["magic-bytes", "unrecognised", "unreadable"] | UnsetType = UNSET
    path_encoding: str | UnsetType = UNSET
    """Where the archive does not declare its names' encoding: the one used, or "unknown"."""
    path_bytes: str | UnsetType = UNSET
    """Hex of such a name as stored."""


class Archive(Struct):
    format: Literal["zip", "tar", "7z", "gzip", "bzip2", "xz", "zstd"]
    """A compression format's name stands for one compressed file, which is the only member."""
    members: list[Member]


Facts = Paged | Deck | Notebook | Text | Prose | Dataset | Archive
