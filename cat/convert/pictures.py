"""Each figure's picture as a file, for Markdown to link to. Runs in a worker."""

import re
import shutil
from pathlib import Path

from cat.convert.document import Document
from rungs.document.blocks import Figure
from rungs.reading import Reading


def save_pictures(document: Document, reading: Reading, source: Path, folder: Path) -> None:
    """A placed picture is saved as it is stored, and any other figure of a PDF as a crop of its page."""
    images = {image.digest: image for image in reading.images}
    names: dict[object, str] = {}
    crops = []
    for figure in (block for block in document.blocks if isinstance(block, Figure)):
        image = images.get(figure.image or "")
        origin = figure.origins[0] if figure.origins else None
        if image and image.stored:
            extension = re.sub("[^a-z0-9]", "", image.extension.lower())[:8] or "bin"
            name = names.setdefault(image.digest, f"figure-{len(names) + 1}.{extension}")
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(image.stored, folder / name)
        elif document.mimetype == "application/pdf" and origin and origin.page:
            name = names.setdefault(id(figure), f"figure-{len(names) + 1}.png")
            crops.append((name, origin.page, origin.box))
        else:
            continue
        figure.address = f"{folder.name}/{name}".replace("%", "%25").replace("#", "%23").replace("?", "%3F")
    if crops:
        from rungs.pdf.figures.rendering import render_regions

        folder.mkdir(parents=True, exist_ok=True)
        for (name, _, _), png in zip(crops, render_regions(source, [crop[1:] for crop in crops]), strict=True):
            (folder / name).write_bytes(png)
