// The full text: arriving at the right place, marking what was searched for or quoted, and saying which page is in view.
"use strict";

// Beneath the bar, with room for the lines that lead up to a hit.
const READING_LINE_PX = 130;
const BETWEEN_WORDS = "[^\\p{L}\\p{N}]";
const BLOCKS = "p, li, pre, tr, h2, h3, h4, h5, h6, div";

/** What each part holds, and each page's size. Empty unless there are several parts, or pictures of pages. */
let layout = { parts: [], sizes: [] };

const asked = new URLSearchParams(location.search);
const follows = (node, earlier) => Boolean(earlier.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);

/** layout.js calls this, before anything is drawn. */
function layoutLoaded(content) {
  layout = content;
  goToPart();
}

/** A page that has no text is stood in for by the next that has. */
function nearest(wanted, ids) {
  const [, kind, number] = /^(at-[a-z]+-)(\d+)$/.exec(wanted) ?? [];
  if (!kind || ids.includes(wanted)) return wanted;
  const later = ids.filter((id) => id.startsWith(kind)).map((id) => Number(id.slice(kind.length)));
  return later.some((one) => one > number) ? kind + Math.min(...later.filter((one) => one > number)) : wanted;
}

/** Any part's address leads anywhere in the text, so a link lasts when the parts are cut elsewhere. */
function goToPart() {
  const id = nearest(targetId(), layout.parts.flatMap((part) => part.ids));
  const at = Number(asked.get("at"));
  const holds = ({ ids, resumes_at }) => ids.includes(id) && !(ids[0] === id && resumes_at > at);
  const [number, own] = [layout.parts.findLastIndex(holds) + 1, Number(/text-(\d+)(?:\.html)?$/.exec(location.pathname)?.[1] ?? 1)];
  if (!number || number === own || (!at && layout.parts[own - 1]?.ids.includes(id))) return;
  location.replace(`${number > 1 ? `text-${number}` : "text"}.html${location.search}${location.hash}`);
}

/** The document's own words within `root`, with the node that each stretch of them lies in. */
function wordsOf(root) {
  const flat = { text: "", pieces: [] };
  const take = (node, text) => {
    flat.pieces.push({ node, start: flat.text.length, end: flat.text.length + text.length });
    flat.text += text;
  };
  const walk = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return take(node, node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(".aside")) return;
    if (node.matches(".math")) return take(node, node.dataset.latex);
    node.childNodes.forEach(walk);
    if (node.matches(`${BLOCKS}, td, th`)) flat.text += " ";
  };
  for (const section of root) walk(section);
  return flat;
}

/** Matches the words in order, whatever stands between them, except within a number such as 4.3. */
function patternOf(words) {
  const between = (gap, at, whole) => {
    const isInNumber = /^\d[.,:/-]\d$/.test(whole.slice(at - 1, at + 2));
    return isInNumber ? `[${gap}]` : BETWEEN_WORDS + (/[^\s^~]/.test(gap) ? "+" : "*");
  };
  const trimmed = words.replace(new RegExp(`^${BETWEEN_WORDS}+|${BETWEEN_WORDS}+$`, "gu"), "");
  return trimmed.replace(new RegExp(`${BETWEEN_WORDS}+`, "gu"), between) || "(?!)";
}

/** Put each [start, end] of the flattened text in marks. Return the first mark of each. */
function markSpans({ pieces }, spans) {
  const marked = spans.toReversed().map(([from, to]) => {
    const marks = pieces.filter(({ start, end }) => start < to && end > from).map(({ node, start }) => {
      const range = new Range();
      const isText = node.nodeType === Node.TEXT_NODE;
      if (isText && !node.data.trim() && !node.parentNode.closest("p, li, td, th, pre")) return null;
      if (isText) range.setStart(node, Math.max(from - start, 0)), range.setEnd(node, Math.min(to - start, node.length));
      else range.selectNode(node);
      const mark = element("mark");
      range.surroundContents(mark);
      return mark;
    });
    return marks.filter(Boolean);
  });
  return marked.toReversed();
}

/** Mark what the address asks for, from `start` on. Return the marks of the one to scroll to. */
function markAsked(start) {
  const section = start.closest("section");
  const flat = wordsOf(asked.has("quote") ? all(".prose section") : [section]);
  const from = flat.pieces.find(({ node }) => follows(node, start))?.start ?? 0;
  const next = (words, after) => {
    const found = Object.assign(new RegExp(patternOf(words), "giu"), { lastIndex: after }).exec(flat.text);
    return found && [found.index, found.index + found[0].length];
  };
  if (asked.has("quote")) {
    let opening = next(asked.get("quote"), from);
    for (let skipped = Number(asked.get("skip")); opening && skipped > 0; skipped--) {
      opening = next(asked.get("quote"), opening[0] + 1);
    }
    const closing = opening && asked.has("until") ? next(asked.get("until"), opening[1]) : opening;
    return closing ? markSpans(flat, [[opening[0], closing[1]]])[0] : [];
  }
  const words = asked.getAll("mark").sort((a, b) => b.length - a.length);
  if (!words.length) return [];
  const pattern = new RegExp(`(?<![\\p{Cased}\\d])(?:${words.map(patternOf).join("|")})(?![\\p{Cased}\\d])`, "giu");
  const unspaced = new RegExp(words.map(patternOf).join("|"), "giu");
  const found = flat.text.matchAll(/[\p{Cased}\d]/u.test(words.join("")) ? pattern : unspaced);
  const spans = [...found].map((one) => [one.index, one.index + one[0].length]);
  const near = next(asked.get("near") ?? "", from)?.[0] ?? from;
  return markSpans(flat, spans)[spans.findIndex(([, end]) => end > near)] ?? [];
}

/** The marks of the hit or quotation that the address leads to. */
let arrivedAt = [];

function arrive() {
  const wanted = document.getElementById(nearest(targetId(), all("[id^=at-]").map((one) => one.id)));
  if (!wanted?.closest(".prose section")) return;
  const at = Number(asked.get("at"));
  const folios = at ? all(".folio", wanted) : [];
  const exact = folios.find((folio) => Number(folio.dataset.at) === at);
  const start = exact ?? folios.findLast((folio) => folio.dataset.at < at) ?? wanted;
  arrivedAt = markAsked(start);
  // Going back, the browser returns to where the reader was.
  if (history.state?.arrived) return;
  remember({ arrived: true });
  const [goal, isFirst] = [arrivedAt[0] ?? start, start === folios[0] || start === wanted];
  const distance = goal.getBoundingClientRect().top - start.getBoundingClientRect().top;
  // A hit that lies close under its heading is shown with it.
  const scroll = () => (distance < innerHeight / 3 && isFirst && placeOf(goal).folio === placeOf(start, true).folio ? wanted : goal).scrollIntoView();
  scroll();
  addEventListener("load", () => requestAnimationFrame(scroll), { once: true });
}

/** The section and the page, slide, cell or line of a node; or of what it opens with, if it is a section. */
function placeOf(node, opening = false) {
  const folios = all(".prose .folio");
  const own = opening && node.matches("section") && node.querySelector(".folio");
  const folio = own || (folios.findLast((one) => one === node || follows(node, one)) ?? folios[0]);
  const section = folio.closest("section");
  const { file } = section.dataset;
  const place = file && folio.dataset.at ? `${file}, line ${folio.dataset.at}` : (folio.dataset.place ?? "");
  return { folio, section, place };
}

/** The last of the elements that starts above the reading line. */
function atReadingLine(elements) {
  // What has scrolled out of sight in a long table's box lies at the edge of the box.
  const top = (one) => {
    const [own, box] = [one, one.closest(".scroll") ?? one].map((part) => part.getBoundingClientRect());
    return Math.min(Math.max(own.top, box.top), box.bottom);
  };
  let [low, high] = [0, elements.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (top(elements[middle]) <= READING_LINE_PX) low = middle;
    else high = middle;
  }
  return elements[low];
}

function setUpBar() {
  const [folios, [bar], [nav]] = [".prose .folio", ".bar", ".reader > nav"].map((selector) => all(selector));
  let shown = null;
  const update = () => {
    const folio = atReadingLine(folios);
    if (folio === shown) return;
    const { section, place } = placeOf((shown = folio));
    bar.querySelector(".heading").textContent = section.dataset.heading;
    bar.querySelector(".place").textContent = place;
    for (const link of all("li a", nav)) link.setAttribute("aria-current", link.hash === section.querySelector(".folio").hash);
    const top = nav.querySelector("[aria-current=true]")?.getBoundingClientRect().top;
    if (top < 0 || top > innerHeight - READING_LINE_PX) nav.scrollTop += top - innerHeight / 2;
  };
  addEventListener("scroll", update, { capture: true, passive: true });
  addEventListener("resize", update);
  update();
}

addEventListener("hashchange", () => {
  asked.delete("at");
  goToPart();
});
addEventListener("DOMContentLoaded", () => {
  if (matchMedia("(max-width: 56rem)").matches) document.querySelector(".reader details").removeAttribute("open");
  arrive();
  setUpBar();
});
