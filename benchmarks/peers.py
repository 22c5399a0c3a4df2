"""Convert a folder to Markdown with another reader, on every core, with OCR and caches off.

usage: PYTHON benchmarks/peers.py [PEER FOLDER OUT_FOLDER]

Run it with the Python in which the peers are installed. With no arguments it names the PDF readers it finds.
"""

import sys
from importlib import import_module, metadata
from multiprocessing import Pool
from pathlib import Path


def _xberg(xberg, path):
    import asyncio

    config = xberg.ExtractionConfig(output_format="markdown", use_cache=False, disable_ocr=True)
    [result] = asyncio.run(xberg.extract(xberg.ExtractInput(kind="uri", uri=path), config)).results
    return result.content


PDF_READERS = {
    # No peer, but the floor for any reader that stands on MuPDF.
    "pymupdf": lambda m, path: "\n".join(page.get_text() for page in m.open(path)),
    "pdf_inspector": lambda m, path: m.process_pdf(path).markdown or "",
    "liteparse": lambda m, path: m.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True).parse(path).text,
    "xberg": _xberg,
}
PEERS = PDF_READERS | {"markitdown": lambda m, path: m.MarkItDown().convert(path).text_content}


def _convert(peer, source, out):
    text = PEERS[peer](import_module(peer), str(source))
    (out / f"{source.stem}.md").write_bytes(text.encode(errors="replace"))


def main():
    if len(sys.argv) == 1:
        installed = {found.name.lower().replace("-", "_"): found.version for found in metadata.distributions()}
        print(*(f"{peer} {installed[peer]}" for peer in PDF_READERS if peer in installed), sep="\n")
        return
    peer, folder, out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    out.mkdir(exist_ok=True)
    largest_first = sorted(folder.iterdir(), key=lambda path: path.stat().st_size, reverse=True)
    with Pool() as pool:
        pool.starmap(_convert, [(peer, source, out) for source in largest_first], chunksize=1)


if __name__ == "__main__":
    main()
