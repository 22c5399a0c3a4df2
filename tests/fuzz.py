"""Mutate good files of every kind and ingest them: no traceback, hang, crash or partial entry."""

import argparse
import io
import os
import random
import re
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import pymupdf

from tests.builders.every_kind import every_kind
from tests.workspace import Workspace

BATCH = 250
# How a refusal reads when no rung foresaw the fault.
UNFORESEEN = re.compile(r"it could not be read \(\w+:|its reader |made no progress|is unmet")
EXTREMES = [b"0", b"-1", b"99999999999", b"1e308", b"", b"nan"]


def mutate_bytes(data, rng):
    data = bytearray(data or b"x")
    for _ in range(rng.choice([1, 1, 2, 8])):
        start = rng.randrange(len(data) or 1)
        end = start + rng.choice([1, 4, 40, 400])
        match rng.randrange(6):
            case 0:
                data[start:end] = rng.randbytes(len(data[start:end]))
            case 1:
                del data[start:end]
            case 2:
                data[start:start] = data[start:end] * rng.choice([1, 30])
            case 3:
                del data[start:]
            case _:
                if numbers := list(re.finditer(rb"\d+", bytes(data))):
                    number = rng.choice(numbers)
                    data[number.start() : number.end()] = rng.choice(EXTREMES)
    return bytes(data)


def mutate(data, rng):
    """A package is mostly mutated inside, or its checksums would stop nearly every change at the door."""
    if not data.startswith(b"PK") or rng.random() < 0.25:
        return mutate_bytes(data, rng)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as original, zipfile.ZipFile(packed, "w") as changed:
        victim = rng.choice([name for name in original.namelist() if not re.search("Layout|theme|printer", name)])
        for name in original.namelist():
            content = original.read(name)
            changed.writestr(zipfile.ZipInfo(name), mutate_bytes(content, rng) if name == victim else content)
    return packed.getvalue()


def good_files(folder):
    files = {path.name: path.read_bytes() for path in every_kind(folder)}
    with pymupdf.open(stream=files["report.pdf"]) as document:
        files["uncompressed.pdf"] = document.tobytes(expand=255)
    return files


def fuzz(folder, files, seeds):
    """Return how many files came to each end, and what went wrong."""
    ws = Workspace(folder)
    (ws / "in").mkdir(parents=True)
    (ws / "cat.toml").write_text("[limits]\nstalled_seconds = 30\nmemory_bytes = 2_000_000_000\n")
    for seed in seeds:
        name = sorted(files)[seed % len(files)]
        (ws / f"in/{seed}-{name}").write_bytes(mutate(files[name], random.Random(seed)))
    waivers = ["--waive", "image-descriptions", "--waive", "text-coverage"]
    report = ws.json("ingest", "in", "--text", "--promote", *waivers, code=None)
    faults = [
        f"{file['file']}: {file['reason']}" for file in report["files"] if UNFORESEEN.search(file.get("reason", ""))
    ]
    checked = ws.json("check:l1-complete", code=None)
    for entry in checked:
        unmet = [found for found in entry["requirements"] if found["state"] == "unmet" and found["name"] not in waivers]
        faults += [f"{entry['slug']}: {found['detail']}" for found in unmet]
    if len(checked) != report["counts"]["promoted"] or os.listdir(ws.staging):
        faults.append(f"seeds {seeds}: a partial entry was left behind")
    return Counter(report["counts"]), faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave the inputs there")
    options = parser.parse_args()
    ends, faults = Counter(), []
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        files = good_files(folder / "good")
        seeds = range(options.first_seed, options.first_seed + options.runs)
        for start in range(0, len(seeds), BATCH):
            counts, found = fuzz(folder / str(start), files, seeds[start : start + BATCH])
            ends += counts
            faults += found
            print(*found, f"{ends.total()} files: {dict(ends)}, {len(faults)} faults", sep="\n", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
