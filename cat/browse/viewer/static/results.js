// The library page's search box and its results. A document's words only ever become text nodes.
"use strict";

const HITS_AT_A_TIME = 20;
const SNIPPET_CHARACTERS = 260;
const LEAD_CHARACTERS = 60;
const NEAR_CHARACTERS = 40;
const MOST_MATCHES_TRIED = 100;
const SHORTEST_COMPLETED = 3;
const TYPING_PAUSE_MS = 150;

const form = document.getElementById("search");
const results = document.getElementById("results");
const list = results.querySelector("ol");
const more = document.getElementById("more");
const scope = document.getElementById("scope");
const report = (text) => (document.getElementById("status").textContent = text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let library, typing;
// The search in hand. An earlier one that finishes later finds that it is no longer this, and shows nothing.
let current = null;

/** The start and end of the stretch beneath the heading that holds the most different terms. */
function bestStretch({ text, matches, opening }) {
  const low = opening < text.length ? opening : 0;
  const own = matches.filter(({ start }) => start >= low);
  const within = (from) => own.filter(({ start }) => start >= from && start < from + SNIPPET_CHARACTERS - LEAD_CHARACTERS);
  const variety = (from) => new Set(within(from).map((match) => match.term)).size;
  const starts = own.slice(0, MOST_MATCHES_TRIED).map(({ start }) => start);
  const first = starts.reduce((best, start) => (variety(start) > variety(best) ? start : best), starts[0] ?? low);
  const lead = Math.max(first - LEAD_CHARACTERS, low);
  const from = lead > low ? lead + text.slice(lead, first).search(/(?<=\s)|$/) : low;
  const to = from + SNIPPET_CHARACTERS;
  return { from, first, to: to + Math.max(text.slice(to, to + LEAD_CHARACTERS).search(/\s|$/), 0), low };
}

function snippet({ text, onward = "", matches }, { from, to, low }) {
  const oneLine = (part) => part.replace(/\t*\n\t*/g, " ").replace(/ *\t\s*/g, " · ").replace(/(?:\. ?){4,}/g, " … ");
  const [whole, nodes] = [text + onward, [from > low ? "… " : ""]];
  let done = from;
  for (const { start, end } of matches.filter(({ start }) => start < to)) {
    if (start < done) continue;
    nodes.push(oneLine(whole.slice(done, start)), element("mark", oneLine(whole.slice(start, end))));
    done = end;
  }
  return [...nodes, oneLine(text.slice(done, to)), to < text.length ? " …" : ""];
}

/** The line of a text file on which the hit's `offset` lies. */
function lineAt({ text, lines }, offset) {
  const [start, line] = lines.findLast(([at]) => at <= offset) ?? lines[0];
  return line + text.slice(start, offset).split("\n").length - 1;
}

/** Into the full text, with what it needs to mark the same words and scroll to the place that the snippet shows. */
function address(hit, first, at) {
  const [file, anchor] = hit.href.split("#");
  const asked = new URLSearchParams();
  if (file !== "index.html") {
    const whole = hit.text + (hit.onward ?? "");
    if (at) asked.set("at", at);
    for (const words of new Set(hit.matches.map(({ start, end }) => whole.slice(start, end)))) asked.append("mark", words);
    if (hit.matches.some(({ start }) => start === first)) asked.set("near", whole.slice(first, first + NEAR_CHARACTERS));
  }
  return `entries/${encodeURIComponent(hit.entry.name)}/${file}${asked.size ? `?${asked}` : ""}${anchor ? `#${anchor}` : ""}`;
}

function row(hit) {
  const item = results.querySelector("template").content.firstElementChild.cloneNode(true);
  const fill = (selector, ...content) => item.querySelector(selector).append(...content);
  const stretch = bestStretch(hit);
  const line = hit.lines && lineAt(hit, stretch.first);
  const doubts = (hit.doubts ?? []).filter(([start, end]) => start < stretch.to && end > stretch.from);
  const notes = [...new Set(doubts.map(([, , reason]) => `May be misread: ${reason}`))];
  if (hit.missing.length) notes.push(`Lacks: ${hit.missing.map((clause) => clause.typed).join(", ")}`);
  fill("a", hit.heading || hit.entry.title);
  fill("cite", hit.heading ? hit.entry.title : "");
  fill(".badge", hit.kind ?? "");
  fill(".state", hit.entry.labels.join(", "));
  fill(".place", line ? `${hit.file}, line ${line}` : (hit.place ?? ""));
  fill(".snippet", ...(hit.opening < hit.text.length ? snippet(hit, stretch) : []));
  fill(".gate", notes.join(" · "));
  item.querySelector("a").href = address(hit, stretch.first, line || hit.at);
  return item;
}

function tally(hits) {
  const whole = hits.filter((hit) => !hit.missing.length).length;
  if (!hits.length) return "Nothing was found.";
  if (!whole) return `No passage has every word. ${counted(hits.length, "result")} with some of them.`;
  return `${counted(whole, "result")}${whole < hits.length ? ` with every word, then ${hits.length - whole} with some` : ""}.`;
}

/** A last word that finds nothing may be half typed, and is then tried as a beginning. */
async function find({ typed, only }) {
  library ??= await Library.load();
  const ask = async (text) => {
    const query = new Query(library.language, text);
    return { query, hits: await library.search(query, only) };
  };
  const isAnswered = ({ hits }) => hits.some((hit) => !hit.missing.length);
  const found = await ask(typed);
  if (isAnswered(found) || !new RegExp(`\\p{L}{${SHORTEST_COMPLETED}}$`, "u").test(typed)) return found;
  const completed = await ask(`${typed}*`);
  return isAnswered(completed) ? completed : found;
}

/** Bring the list up to `count` hits. Return the first row that this adds. */
async function show(search, count) {
  try {
    const isNew = !search.found;
    search.found ??= await find(search);
    const { query, hits } = search.found;
    const read = await Promise.all(hits.slice(isNew ? 0 : list.children.length, count).map((hit) => library.read(hit, query)));
    if (search !== current) return null;
    const rows = read.map(row);
    if (isNew) list.replaceChildren();
    list.append(...rows);
    more.hidden = count >= hits.length;
    scope.querySelector("cite").textContent = library.entries.get(search.only)?.title ?? search.only;
    report(tally(hits));
    return rows[0];
  } catch (error) {
    list.replaceChildren();
    report(`The search failed: ${error.message}. Reload the page and try again.`);
    return null;
  } finally {
    if (search === current) results.removeAttribute("aria-busy");
  }
}

/** Show what the address asks for, as far down as it was last shown. */
async function follow() {
  const asked = new URLSearchParams(location.search);
  const typed = asked.get("q") ?? "";
  if (form.q.value.trim() !== typed.trim()) form.q.value = typed;
  current = typed.trim() ? { typed, only: asked.get("in") } : null;
  results.hidden = !current;
  scope.hidden = !current?.only;
  document.getElementById("catalogue").hidden = Boolean(current);
  report(current ? "Searching…" : "");
  if (!current) return list.replaceChildren();
  results.setAttribute("aria-busy", "true");
  await show(current, history.state?.hits ?? HITS_AT_A_TIME);
  restoreScroll();
}

/** Leaving the list of entries is a step that Back undoes. Changing the query is not. */
function run(only = current?.only) {
  clearTimeout(typing);
  const typed = form.q.value;
  const to = typed.trim() ? `?${new URLSearchParams({ q: typed, ...(only && { in: only }) })}` : location.pathname;
  history[!current && typed.trim() ? "pushState" : "replaceState"](null, "", to);
  follow();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
form.q.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => run(), TYPING_PAUSE_MS);
});
more.addEventListener("click", async () => {
  remember({ hits: list.children.length + HITS_AT_A_TIME });
  (await show(current, history.state.hits))?.querySelector("a").focus();
});
scope.querySelector("button").addEventListener("click", () => {
  form.q.focus();
  run(null);
});
addEventListener("popstate", follow);
follow();
