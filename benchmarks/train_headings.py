"""Train the heading model on the PDFs listed in heading_training.tsv, and write it into the package.

usage: python -m benchmarks.train_headings [--cross-validate] FOLDER...

Needs the `train` extra. The files are found by digest in the folders, at any depth, and their authors' bookmarks are
the labels. With --cross-validate nothing is written: each file of full weight is scored, as benchmarks.quality scores,
by a model that was trained without it.
"""

import argparse
import csv
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from operator import itemgetter
from pathlib import Path
from statistics import fmean

import lightgbm
import msgspec
import numpy

from benchmarks.heading_weights import CONTEXT, NESTING, OWN
from benchmarks.quality import compared, heading_scores
from cat.files import file_sha256
from rungs.limits import Limits
from rungs.pdf.headings import infer_tree
from rungs.pdf.headings.bookmarks import place_bookmarks, read_bookmarks
from rungs.pdf.headings.candidates import Candidate, kind
from rungs.pdf.headings.contents import read_contents
from rungs.pdf.headings.features import Row
from rungs.pdf.headings.inference import Survey, survey
from rungs.pdf.headings.locating import Locator
from rungs.pdf.headings.model import Forest, Model, Node, second_look
from rungs.pdf.headings.relations import Relations
from rungs.pdf.headings.runs import link_runs
from rungs.pdf.headings.vocabulary import OUTERMOST
from rungs.pdf.labels.printed import page_labels
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.pipeline import read_pages
from rungs.pdf.source.opening import open_pdf
from rungs.pdf.tree import Heading, Tree
from rungs.request import Options, Request

LISTED = Path(__file__).with_name("heading_training.tsv")
FOLDS = 4
VALIDATION_FOLDS = 5
OWN_TREES, CONTEXT_TREES, NESTING_TREES = 20, 10, 20
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.3,
    "max_depth": 3,
    "min_data_in_leaf": 40,
    "lambda_l2": 25,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}
HEADING_LIKE = 5.5
"""A sum of starting weights above which a line that is not bookmarked may well be a heading all the same."""
DOUBTFUL_WEIGHT = 0.03
NUMBERED_BELOW, BELOW_BOOKMARKS = 40, 50
"""The levels given to such lines: past any bookmark's, and the numbered ones, by their depth, above the rest."""


class Sample(msgspec.Struct):
    row: Row
    answer: bool
    weight: float
    start: float = 0.0
    """The log-odds that an earlier model gave."""


class Example(msgspec.Struct):
    """One document."""

    candidates: list[Candidate]
    own: list[Sample]
    nesting: list[Sample]
    bookmarked: list[Heading]
    infer: Callable[[Model], Tree] | None = None


def read_example(path: Path, weight: float) -> Example:
    document = open_pdf(path, Limits())
    with tempfile.TemporaryDirectory() as scratch:
        pages = read_pages(document, Request(path, Path(scratch), Options(ocr="never", image_files=False)))
    locator, labels = Locator(pages, Spelling(pages)), page_labels(document, pages)[0]
    bookmarked = place_bookmarks(read_bookmarks(document, pages), locator)
    made = example(survey(locator, read_contents(pages), labels), bookmarked, weight)
    made.infer = partial(infer_tree, document, pages, labels) if weight == 1 else None
    return made


def example(found: Survey, bookmarked: list[Heading], weight: float) -> Example:
    level_at = {
        (heading.page, heading.line + offset): heading.level
        for heading in bookmarked
        for offset in range(heading.length + bool(heading.run_in))
    }
    levels = [max(level_at.get((each.place.page, line), 0) for line in each.place.lines) for each in found.candidates]
    marked = [each for each, level in zip(found.candidates, levels, strict=True) if level]
    # A long document has more headings but no more styles, so it should not outvote the short ones.
    weight *= min(2, (40 / max(len(marked), 10)) ** 0.75)
    unmarked = Unmarked(found, marked)
    own = []
    for index, (candidate, row) in enumerate(zip(found.candidates, found.rows, strict=True)):
        answer, trust, levels[index] = (True, 1.0, levels[index]) if levels[index] else unmarked.label(candidate, row)
        own.append(Sample(row, answer, trust * weight))
    return Example(found.candidates, own, nesting_samples(found.candidates, levels, weight), bookmarked)


class Unmarked:
    """A line without a bookmark is not always a mistake: authors stop at some depth, and skip front matter."""

    def __init__(self, found: Survey, marked: list[Candidate]) -> None:
        self.body = found.typography.body
        self.styles = {each.style for each in marked}
        self.smallest = min((style.size for style in self.styles), default=0)
        self.kinds = Counter(map(kind, found.candidates))
        for each in marked:
            del self.kinds[kind(each)]

    def label(self, candidate: Candidate, row: Row) -> tuple[bool, float, int]:
        """The answer, how far to trust it, and a level if there is one to learn from."""
        if candidate.wanted.title in OUTERMOST:
            return True, float(candidate.style in self.styles), 0
        if candidate.is_listed:
            return False, 0.0, 0
        if candidate.number and row["in_outline"] and candidate.style != self.body:
            return False, 0.0, NUMBERED_BELOW + len(candidate.number.path)
        is_minor = (
            self.kinds[kind(candidate)] > 1 and candidate.style.size <= self.smallest and candidate.place.page > 1
        )
        if is_minor and sum(weight * row[name] for name, weight in OWN.items()) > HEADING_LIKE:
            return False, DOUBTFUL_WEIGHT, BELOW_BOOKMARKS
        return False, 1.0, 0


def nesting_samples(candidates: list[Candidate], levels: list[int], weight: float) -> list[Sample]:
    headings = [msgspec.structs.replace(each) for each, level in zip(candidates, levels, strict=True) if level]
    levels = [level for level in levels if level]
    link_runs(headings)
    relations = Relations(headings)
    samples = []
    open_headings: list[int] = []
    for index, level in enumerate(levels):
        for upper, row in zip(open_headings, relations.features(open_headings, index), strict=True):
            unknown = levels[upper] == level == BELOW_BOOKMARKS and relations.kinds[upper] is not relations.kinds[index]
            if not unknown:
                samples.append(Sample(row, levels[upper] < level, weight * (0.3 if level > NUMBERED_BELOW else 1)))
        open_headings = [*(upper for upper in open_headings if levels[upper] < level), index]
    return samples


def learn(starting: dict[str, float], trees: int, samples: list[Sample]) -> Forest:
    """Boost trees on what the starting weights get wrong. A feature may move the odds only as its weight does."""
    rows = numpy.array(list(map(itemgetter(*starting), (each.row for each in samples))), dtype=float)
    answers, weights, start = numpy.array([(each.answer, each.weight, each.start) for each in samples], dtype=float).T
    odds = start + rows @ list(starting.values())
    bias = min(
        numpy.arange(-14, 4, 0.2), key=lambda bias: weights @ numpy.logaddexp(0, (1 - 2 * answers) * (odds + bias))
    )
    data = lightgbm.Dataset(rows, answers.copy(), weight=weights.copy(), init_score=odds + bias)
    directions = [1 if weight > 0 else -1 for weight in starting.values()]
    grown = lightgbm.train(SETTINGS | {"monotone_constraints": directions}, data, trees).dump_model()["tree_info"]
    return Forest(round(float(bias), 1), starting, [node(tree["tree_structure"], list(starting)) for tree in grown])


def node(raw: dict[str, Node], names: list[str]) -> Node:
    if "leaf_value" in raw:
        return round(float(raw["leaf_value"]), 3)
    # LightGBM parts zero from what is below it at -1e-35, which must not be rounded up to zero.
    threshold = math.floor(raw["threshold"] * 1e4) / 1e4
    return [names[raw["split_feature"]], threshold, node(raw["left_child"], names), node(raw["right_child"], names)]


def learn_own(examples: list[Example]) -> Forest:
    return learn(OWN, OWN_TREES, [sample for each in examples for sample in each.own])


def context_samples(examples: list[Example]) -> list[Sample]:
    """Each starts from the opinion of a model that had not seen its document, as it will in use."""
    samples = []
    for fold in range(FOLDS):
        own = learn_own([each for index, each in enumerate(examples) if index % FOLDS != fold])
        for each in examples[fold::FOLDS]:
            odds = [own.log_odds(sample.row) for sample in each.own]
            samples += [
                Sample(row, each.own[index].answer, each.own[index].weight, odds[index])
                for index, row in second_look(each.candidates, odds).items()
            ]
    return samples


def train(examples: list[Example]) -> Model:
    return Model(
        learn_own(examples),
        learn(CONTEXT, CONTEXT_TREES, context_samples(examples)),
        learn(NESTING, NESTING_TREES, [sample for each in examples for sample in each.nesting]),
    )


def cross_validate(examples: list[Example]) -> None:
    scores = []
    for fold in range(VALIDATION_FOLDS):
        model = train([each for index, each in enumerate(examples) if index % VALIDATION_FOLDS != fold])
        for each in examples[fold::VALIDATION_FOLDS]:
            if each.infer:
                found = compared([(heading.level, heading.title) for heading in each.infer(model).headings])
                wanted = compared([(one.level, one.title) for one in each.bookmarked if one.is_printed])
                scores.append(heading_scores(found, wanted))
    titles, levels = map(fmean, zip(*scores, strict=True))
    print(f"titles: {titles:.3f}, levels: {levels:.3f} over {len(scores)} documents")


def listed_files(folders: list[Path]) -> list[tuple[Path, float]]:
    found = {file_sha256(path): path for folder in folders for path in folder.rglob("*.pdf") if path.is_file()}
    rows = list(csv.DictReader(LISTED.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    if missing := [row["source"] for row in rows if row["sha256"] not in found]:
        sys.exit("These training files are not in the folders:\n" + "\n".join(missing))
    return [(found[row["sha256"]], float(row["weight"])) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    examples = [read_example(path, weight) for path, weight in listed_files(arguments.folders)]
    if arguments.cross_validate:
        cross_validate(examples)
        return
    target = Path(str(files("rungs.pdf.headings") / "model.json"))
    target.write_bytes(msgspec.json.encode(train(examples)) + b"\n")
    print(f"Wrote {target} from {len(examples)} documents.")


if __name__ == "__main__":
    main()
