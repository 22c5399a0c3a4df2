"""How often search leads to the page that answers a question.

    python -m benchmarks.retrieval WORKSPACE QUESTIONS.jsonl

The workspace's library holds the PDFs. Each line of QUESTIONS is {"file", "question", "pages"}, with PDF page numbers.
A question is put once to its own document and once to the whole library.
"""

import argparse
import json
import time
from pathlib import Path

from cat.api import Cat

DEPTHS = (1, 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("questions", type=Path)
    arguments = parser.parse_args()
    cat = Cat(arguments.workspace)
    slugs = {row.source: row.slug for row in cat.entries()}
    questions = [json.loads(line) for line in arguments.questions.read_text(encoding="utf-8").splitlines()]
    cat.search("warm up")
    figures: dict[str, float] = {"questions": len(questions)}
    for scope in ("entry", "library"):
        started, right = time.process_time(), []
        for asked in questions:
            slug = slugs[asked["file"]]
            hits = cat.search(asked["question"], max(DEPTHS), slug if scope == "entry" else None)
            right.append(
                [hit.entry == slug and bool(hit.location and hit.location.page in asked["pages"]) for hit in hits]
            )
        figures |= {f"{scope}_{depth}": sum(any(hits[:depth]) for hits in right) / len(right) for depth in DEPTHS}
        figures[f"{scope}_cpu_seconds"] = (time.process_time() - started) / len(right)
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
