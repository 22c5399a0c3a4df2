"""Save the picture that --picture asks for."""

from pathlib import Path

from cat.cli.terminal import tell
from cat.errors import CatError
from rungs.atomic import replacing


def write_picture(path: Path, png: bytes) -> None:
    """The ending keeps a slip of the hand from overwriting a source or a draft."""
    if path.suffix.lower() != ".png":
        raise CatError(f"{path}: the picture is a PNG; give a name that ends in .png")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(png)
    tell(f"Wrote {path}.")
