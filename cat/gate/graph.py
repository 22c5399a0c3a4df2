"""Requirements on an entry's JSON-LD nodes."""

from cat.entry import schemas
from cat.entry.entry import MANIFEST, Json
from cat.gate.finding import Subject, Verdict, met, nothing_to_check, unmet
from cat.wording import some

REGENERATE = "run `cat library:jsonld`"
BLOCK_KINDS = ("prose", "figure", "table")


def blocks(subject: Subject) -> Verdict:
    if not subject.blocks:
        return unmet(f"blocks/ is missing or empty; {REGENERATE}")
    texts = {f"../sections/{name}" for name in subject.entry.names("sections")}
    prose = {name: node for name, node in subject.blocks.items() if node.get("kind") == "prose"}
    if astray := [name for name, node in prose.items() if str(node.get("text")) not in texts]:
        return unmet(f"{some(astray)}: its text is not one of the section files; {subject.again}")
    return met(f"{len(subject.blocks)} blocks")


def block_provenance(subject: Subject) -> Verdict:
    if not subject.blocks:
        return unmet(f"there are no blocks to attribute; {REGENERATE}")
    for name, node in subject.blocks.items():
        if node.get("kind") not in BLOCK_KINDS:
            return unmet(f"{name} is of the unknown kind {node.get('kind')!r}; {REGENERATE}")
        if problem := schemas.problem("node", node):
            return unmet(f"{name} is invalid at {problem}; {REGENERATE}")
    authored = sum(node["provenance"] != "ingested" for node in subject.blocks.values())
    return met(f"{len(subject.blocks) - authored} blocks are the source's own, and {authored} name their author")


def manifest(subject: Subject) -> Verdict:
    if (node := subject.valid(MANIFEST, "manifest")) is None:
        return unmet(f"{MANIFEST} is missing; {REGENERATE}")
    held = {str(part.get("@id")) for part in subject.nodes.values()}
    if dangling := [part for whole in (node, *subject.nodes.values()) for part in _parts(whole) if part not in held]:
        return unmet(f"`contains` names {some(dangling)}, which the entry does not hold; {REGENERATE}")
    if not node["contains"]:
        if subject.entry.kind == "paged":
            return unmet(f"it contains none of the entry's sections; {REGENERATE}")
        return nothing_to_check(f"the manifest is valid, and an entry of the kind {subject.entry.kind} has no parts")
    return met(f"it contains {len(node['contains'])} nodes, all present")


def _parts(node: Json) -> list[str]:
    parts = node.get("contains", [])
    return list(map(str, parts if isinstance(parts, list) else [parts]))


def provenance(subject: Subject) -> Verdict:
    if "provenance" not in subject.entry.manifest:
        return unmet(f"the manifest does not state its provenance; {REGENERATE}")
    return met("the manifest states its provenance")
