"""The most that one file may ask of us. Each is set above what people really bring."""

from msgspec import Struct

from rungs.refusal import RefusalError


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    file_bytes: int = 20 * 2**30
    pages: int = 50_000
    pixels: int = 400_000_000
    archive_members: int = 1_000_000
    expansion_ratio: int = 500
    archive_nesting: int = 4
    xml_depth: int = 256
    sheet_cells: int = 200_000_000
    ocr_page_seconds: int = 180
    stalled_seconds: int = 300
    memory_bytes: int = 8 * 2**30

    def check(self, name: str, found: float) -> None:
        """Refuse the file if `found` is past the limit called `name`."""
        if found > (limit := getattr(self, name)):
            raise RefusalError(
                f"it is past the limit on {name.replace('_', ' ')} ({found:,.0f}, limit {limit:,}); "
                f"if you trust the file, raise `{name}` under [limits] in cat.toml"
            )
