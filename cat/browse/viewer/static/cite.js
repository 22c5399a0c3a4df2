// Citing a heading, a page or a selected passage, and seeing it on the original page.
"use strict";

// A link names a long quotation by its two ends.
const END_CHARACTERS = 48;
const MOST_PAGES_SHOWN = 4;

const citation = document.getElementById("citation");
const original = document.getElementById("original");
const placeInView = () => placeOf(atReadingLine(all(".prose .folio")));
const holderOf = (node) => (node.nodeType === Node.ELEMENT_NODE ? node : node.parentNode);

/** Half a word or number is not what the document says. */
function wordEdge(text, offset, step) {
  const isWithin = (at) => at > 0 && /^[\p{Cased}\d]{2}/u.test(text.slice(at - 1, at + 1));
  while (isWithin(offset)) offset += step;
  return offset;
}

/** The part of the document's text that is selected, from its first word to its last; or null. */
function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const whole = selection.getRangeAt(0);
  const flat = wordsOf(all(".prose section"));
  const pieces = flat.pieces.flatMap(({ node, start, end }) => {
    if (!whole.intersectsNode(node)) return [];
    const isText = node.nodeType === Node.TEXT_NODE;
    const from = start + (isText && node === whole.startContainer ? wordEdge(node.data, whole.startOffset, -1) : 0);
    const to = isText && node === whole.endContainer ? start + wordEdge(node.data, whole.endOffset, 1) : end;
    return from < to ? { node, start, from, to, text: flat.text.slice(from, to) } : [];
  });
  const isWords = (piece) => piece.text.trim();
  return pieces.some(isWords) ? { flat, pieces: pieces.slice(pieces.findIndex(isWords), pieces.findLastIndex(isWords) + 1) } : null;
}

/** As plain text that still says the same: 10^3 is not 103, and a struck price is not the price. */
function quotation({ flat, pieces }) {
  const spelt = pieces.map(({ node, text, from }, n) => {
    const [holder, gap] = [holderOf(node), n ? flat.text.slice(pieces[n - 1].to, from) : ""];
    const sign = holder.closest("sup") ? "^" : holder.closest("sub") ? "_" : "";
    const set = holder.matches(".math") ? `$${text}$` : holder.closest("s") ? `~~${text}~~` : text;
    return (gap && holder.closest("td, th") ? " | " : gap) + (sign && !/^[\p{L}\p{N}]+$/u.test(set) ? `${sign}(${set})` : sign + set);
  });
  return spelt.join("").replace(/\s+/g, " ").trim();
}

/** Always to the first part, which leads on to the right one. */
function linkTo({ folio, section }, more = {}) {
  const isHeading = folio === section.querySelector(".folio") && !section.querySelector(":is(h2, h3, h4, h5, h6) .aside");
  const anchor = isHeading ? section.id : folio.id || section.id;
  const link = new URL(`text.html#${encodeURIComponent(anchor)}`, location.href);
  link.search = new URLSearchParams({ ...(!isHeading && !folio.id && { at: folio.dataset.at }), ...more });
  return link.href;
}

/** What finds a selection again: its ends, and how many like openings lie between its page's start and it. */
function quoteParameters({ flat, pieces }, folio) {
  const [from, to] = [pieces[0].from, pieces.at(-1).to];
  const words = flat.text.slice(from, to).replace(/\s+/g, " ");
  const isLong = words.length > 2 * END_CHARACTERS;
  const quote = isLong ? words.slice(0, END_CHARACTERS) : words;
  const start = flat.pieces.find(({ node }) => follows(node, folio)).start;
  const earlier = flat.text.slice(start, to).matchAll(new RegExp(`(?=${patternOf(quote)})`, "giu"));
  const skip = [...earlier].filter(({ index }) => start + index < from).length;
  return { quote, ...(isLong && { until: words.slice(-END_CHARACTERS) }), ...(skip && { skip }) };
}

/** In a text file, lines are counted on from the start of the block. */
function exactPlace({ folio, section, place }, { flat }, offset) {
  if (!section.dataset.file || !folio.dataset.at) return place;
  const start = flat.pieces.find(({ node }) => follows(node, folio) && node.textContent.trim()).start;
  const breaks = flat.text.slice(start, offset).split("\n").length - 1;
  return `${section.dataset.file}, line ${Number(folio.dataset.at) + breaks}`;
}

function source(section, place) {
  const { title, source: path, state } = document.querySelector(".prose").dataset;
  // A path with its folders stands in for a text file's bare name, which may be its heading too.
  const file = section.dataset.file;
  const where = file ? [place.replaceAll(file, () => path || file)] : [path, place];
  const parts = [title, section.dataset.heading === file ? "" : section.dataset.heading, ...where];
  return [...new Set(parts)].filter(Boolean).join(", ") + (state ? ` [${state}]` : "");
}

function citeSelection(selection) {
  const [first, last] = [selection.pieces[0], selection.pieces.at(-1)];
  const [start, end] = [placeOf(first.node), placeOf(last.node)];
  const places = new Set([exactPlace(start, selection, first.from), exactPlace(end, selection, last.to - 1)]);
  const reasons = new Set(selection.pieces.flatMap(({ node }) => holderOf(node).closest(".doubtful")?.dataset.doubt ?? []));
  const doubt = reasons.size ? ` [may be misread: ${[...reasons].join("; ")}]` : "";
  const text = `“${quotation(selection)}” — ${source(start.section, [...places].join(" to "))}${doubt}`;
  return { text, link: linkTo(start, quoteParameters(selection, start.folio)) };
}

/** Of the page mark that was chosen, else of what is selected, else of what is in view. */
function showCitation(folio) {
  const selection = !folio && selected();
  const place = folio ? placeOf(folio) : placeInView();
  const { text, link } = selection ? citeSelection(selection) : { text: source(place.section, place.place), link: linkTo(place) };
  citation.querySelector("textarea").value = `${text}\n${link}`;
  citation.querySelector("[role=status]").textContent = "";
  citation.showModal();
}

/** A page that is not served over HTTPS has no clipboard of its own, but may copy what is selected. */
async function copy(linkOnly) {
  const box = citation.querySelector("textarea");
  const start = linkOnly ? box.value.lastIndexOf("\n") + 1 : 0;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(box.value.slice(start));
  } catch {
    box.focus();
    box.setSelectionRange(start, box.value.length);
    isCopied = document.execCommand("copy");
  }
  citation.querySelector("[role=status]").textContent = isCopied ? "Copied." : "It is selected; copy it with the keyboard.";
}

/** The first and last node of what is selected, else of the hit that is in view, else of the block being read. */
function passage() {
  const pieces = selected()?.pieces;
  if (pieces) return [pieces[0].node, pieces.at(-1).node];
  const top = arrivedAt[0]?.getBoundingClientRect().top;
  if (top > 0 && top < innerHeight) return [arrivedAt[0], arrivedAt.at(-1)];
  const [lines, { folio }] = [all("[data-box]"), placeInView()];
  const line = lines.length ? atReadingLine(lines) : null;
  const first = line && follows(line, folio) ? line : lines.find((one) => follows(one, folio));
  if (!first || placeOf(first).folio !== folio) return [];
  const own = all("[data-box]", first.closest("p, li, pre, table, figure") ?? first);
  return own.length ? [own[0], own.at(-1)] : [first, first];
}

/** By page, the boxes of the printed lines from `first` to `last`. */
function boxesOf(first, last) {
  const lines = all("[data-box]");
  const lineOf = (node) => lines.findLastIndex((line) => line === node || follows(node, line));
  // A heading has no box of its own, and the line before it is another section's.
  const start = lineOf(first) + Number(lines[lineOf(first)]?.closest("section") !== holderOf(first).closest("section"));
  const boxes = lines.slice(start, lineOf(last) + 1).map((line) => line.dataset.box.split(" ").map(Number));
  return Map.groupBy(boxes, ([page]) => page);
}

function sheet(page, boxes) {
  const [width, height] = layout.sizes[page - 1];
  const picture = Object.assign(element("img"), { src: `images/page-${String(page).padStart(3, "0")}.png`, alt: `Page ${page} of the file` });
  const holder = Object.assign(element("div", picture), { className: "sheet" });
  holder.style.aspectRatio = `${width} / ${height}`;
  for (const [, left, top, right, bottom] of boxes) {
    const box = holder.appendChild(Object.assign(element("div"), { className: "box" }));
    box.style.inset = [top / height, 1 - right / width, 1 - bottom / height, left / width].map((part) => `${100 * part}%`).join(" ");
  }
  return element("figure", element("figcaption", picture.alt), holder);
}

function showOriginal() {
  const [first, last] = passage();
  const pages = first ? boxesOf(first, last) : new Map();
  if (!pages.size) pages.set(Number((first ? placeOf(first) : placeInView()).folio.dataset.at), []);
  original.querySelector(".sheets").replaceChildren(...[...pages].slice(0, MOST_PAGES_SHOWN).map((one) => sheet(...one)));
  original.showModal();
  original.querySelector(".box")?.scrollIntoView({ block: "center" });
}

document.querySelector(".prose").addEventListener("click", (event) => {
  if (!event.target.matches("a.folio") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  showCitation(event.target);
});
// Pressing a button would otherwise let go of the selection that it is about.
document.querySelector(".bar").addEventListener("mousedown", (event) => event.preventDefault());
document.getElementById("cite").addEventListener("click", () => showCitation());
document.getElementById("see-page")?.addEventListener("click", showOriginal);
document.getElementById("copy-citation").addEventListener("click", () => copy(false));
document.getElementById("copy-link").addEventListener("click", () => copy(true));
addEventListener("keydown", (event) => {
  if (!isShortcut(event) || document.querySelector("dialog[open]")) return;
  all(".bar button").find((button) => button.getAttribute("aria-keyshortcuts") === event.key)?.click();
});
