// The library page's search box and its results. A document's words only ever become text nodes.
"use strict";

const SNIPPET_CHARACTERS = 260;
const LEAD_CHARACTERS = 60;
const TYPING_PAUSE_MS = 150;

const form = document.getElementById("search");
const results = document.getElementById("results");
const list = results.querySelector("ol");
const more = document.getElementById("more");
const scope = document.getElementById("scope");
const report = (text) => (document.getElementById("status").textContent = text);

let library, typing;
let only = new URLSearchParams(location.search).get("in");
// The search in hand. An earlier one that finishes later finds that it is no longer this, and shows nothing.
let current = null;

/** The stretch of the text that holds the most different words, best side by side, with those words marked. */
function snippet({ text, matches }) {
  const within = (from) => matches.filter(({ start, end }) => start >= from && end <= from + SNIPPET_CHARACTERS);
  const variety = (from) => new Set(within(from).map((match) => match.word)).size + neighbours(within(from)) / 2;
  const starts = matches.slice(0, 100).map(({ start }) => {
    const from = Math.max(start - LEAD_CHARACTERS, 0);
    const space = from && text.indexOf(" ", from) + 1;
    return space && space <= start ? space : from;
  });
  const from = starts.reduce((best, start) => (variety(start) > variety(best) ? start : best), starts[0] ?? 0);
  const spans = [];
  for (const { start, end } of within(from)) {
    if (spans.length && start - from <= spans.at(-1)[1]) spans.at(-1)[1] = Math.max(spans.at(-1)[1], end - from);
    else spans.push([start - from, end - from]);
  }
  const isCut = from + SNIPPET_CHARACTERS < text.length;
  const rest = text.slice(from, from + SNIPPET_CHARACTERS + LEAD_CHARACTERS);
  const space = rest.indexOf(" ", SNIPPET_CHARACTERS);
  const shown = rest.slice(0, space < 0 ? SNIPPET_CHARACTERS : space);
  return [from ? "… " : "", ...withMarks(shown, spans), isCut ? " …" : ""];
}

/** The query that has the full text mark a row's words, and scroll to the place that its snippet shows. */
function marking(item) {
  const marks = all("mark", item);
  if (!marks.length) return "";
  const words = new Set(marks.map((mark) => mark.textContent));
  return `?${new URLSearchParams([...[...words].map((word) => ["mark", word]), ["near", wordsFrom(marks[0])]])}`;
}

function row(hit) {
  const item = results.querySelector("template").content.firstElementChild.cloneNode(true);
  const fill = (selector, ...content) => item.querySelector(selector).append(...content);
  const isEntry = hit.heading === hit.title && hit.href === "index.html";
  fill("cite", isEntry || !hit.heading ? "" : hit.title);
  fill(".badge", hit.kind);
  fill("a", hit.heading || hit.title);
  fill(".place", hit.place);
  fill(".snippet", ...snippet(hit));
  const [file, anchor] = hit.href.split("#");
  const address = `entries/${encodeURIComponent(hit.slug)}/${file}`;
  item.querySelector("a").href = address + (file === "index.html" ? "" : marking(item)) + (anchor ? `#${anchor}` : "");
  return item;
}

function tally({ total, partial, unread }) {
  const count = total ?? list.children.length;
  const number = `${count.toLocaleString("en")} ${count === 1 ? "result" : "results"}`;
  if (total === null && unread()) return `${number} so far. Passages still to look through: ${unread()}.`;
  if (!count) return "Nothing was found.";
  return partial ? `No passage has every word. ${number} with some of them.` : `${number}.`;
}

/** Add the search's next hits to the list, or put them in place of what it holds. Return the first one's row. */
async function showNext(search, replace) {
  try {
    library ??= new Library(await shard("index"));
    search.found ??= await library.search(search.typed, only);
    const rows = (await search.found.next(() => search === current)).map(row);
    if (search !== current) return null;
    if (replace) list.replaceChildren();
    list.append(...rows);
    more.hidden = !search.found.unread();
    scope.querySelector("cite").textContent = library.index.entries.find(([, slug]) => slug === only)?.[2] ?? only;
    report(tally(search.found));
    return rows[0];
  } catch (error) {
    list.replaceChildren();
    report(`The search failed: ${error.message}. Reload the page and try again.`);
    return null;
  } finally {
    if (search === current) results.removeAttribute("aria-busy");
  }
}

function run() {
  clearTimeout(typing);
  const typed = form.q.value;
  current = typed.trim() ? { typed } : null;
  if (!current) only = null;
  const address = new URLSearchParams({ q: typed, ...(only && { in: only }) });
  history.replaceState(null, "", current ? `?${address}` : location.pathname);
  results.hidden = !current;
  scope.hidden = !only;
  document.getElementById("catalogue").hidden = Boolean(current);
  report(current ? "Searching…" : "");
  if (!current) return list.replaceChildren();
  results.setAttribute("aria-busy", "true");
  showNext(current, true);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
form.q.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(run, TYPING_PAUSE_MS);
});
more.addEventListener("click", async () => (await showNext(current, false))?.querySelector("a").focus());
scope.querySelector("button").addEventListener("click", () => {
  only = null;
  form.q.focus();
  run();
});

form.q.value = new URLSearchParams(location.search).get("q") ?? "";
if (location.search) run();
