// What every page does: the theme, tabs, the contents tree, and marking the words that a search found.
"use strict";

const NEAR_CHARACTERS = 32;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The element that the address points at, or null. */
function target() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null;
  }
}

/** A browser may refuse storage; the choice then lasts for this page only. */
function rememberedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("theme", chosen);
    return localStorage.getItem("theme");
  } catch {
    return null;
  }
}

function setUpTheme() {
  const button = document.querySelector(".theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", isDark());
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    rememberedTheme(root.dataset.theme);
    show();
  });
  system.addEventListener("change", show);
  show();
}

function setUpTabs() {
  const tabs = all(".tabs a");
  if (!tabs.length) return;
  const panels = tabs.map((tab) => document.querySelector(tab.hash));
  const select = (chosen) =>
    tabs.forEach((tab, n) => {
      tab.setAttribute("aria-selected", n === chosen);
      tab.tabIndex = n === chosen ? 0 : -1;
      panels[n].hidden = n !== chosen;
    });
  const choose = (n) => {
    select(n);
    tabs[n].focus();
    history.replaceState(null, "", tabs[n].hash);
  };
  const follow = () => {
    const wanted = target();
    const holder = panels.findIndex((panel) => panel.contains(wanted));
    // The skip link points outside the panels, and leaves the tab as it is.
    if (holder >= 0 || !wanted || !panels.some((panel) => panel.hidden)) select(Math.max(holder, 0));
    if (holder >= 0) wanted.scrollIntoView();
  };

  tabs[0].parentNode.setAttribute("role", "tablist");
  tabs.forEach((tab, n) => {
    tab.id = `tab-${panels[n].id}`;
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-controls", panels[n].id);
    panels[n].setAttribute("role", "tabpanel");
    panels[n].setAttribute("aria-labelledby", tab.id);
    tab.addEventListener("click", (event) => {
      event.preventDefault();
      choose(n);
    });
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: n - 1, ArrowRight: n + 1, Home: 0, End: -1, " ": n }[event.key];
      if (to === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose((to + tabs.length) % tabs.length);
    });
  });
  addEventListener("hashchange", follow);
  follow();
}

function setUpTree() {
  const twigs = all(".twig");
  for (const twig of twigs) {
    twig.addEventListener("click", () => twig.setAttribute("aria-expanded", twig.matches("[aria-expanded=false]")));
  }
  let allOpen = false;
  document.getElementById("expand")?.addEventListener("click", (event) => {
    allOpen = !allOpen;
    for (const twig of twigs) twig.setAttribute("aria-expanded", allOpen);
    event.target.textContent = allOpen ? "Collapse all" : "Expand all";
  });
}

/** `text` as nodes, with each of the [start, end] spans in a <mark>. */
function withMarks(text, spans) {
  const nodes = [];
  let position = 0;
  for (const [start, end] of spans) {
    const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
    nodes.push(text.slice(position, start), mark);
    position = end;
  }
  return [...nodes, text.slice(position)];
}

/** A mark and the few words after it, which tell it from other marks of the same word. */
function wordsFrom(mark) {
  let text = "";
  for (let node = mark; node && text.length < NEAR_CHARACTERS; node = node.nextSibling) text += node.textContent;
  return text.replace(/\s+/g, " ").slice(0, NEAR_CHARACTERS).trim();
}

function markFoundWords() {
  const asked = new URLSearchParams(location.search);
  const words = asked.getAll("mark").filter(Boolean);
  const start = target();
  const section = start?.closest(".prose section");
  if (!words.length || !section) return;
  words.sort((a, b) => b.length - a.length);
  const literals = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<!\\p{Cased})(?:${literals.join("|")})(?!\\p{Cased})`, "giu");
  const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const spans = [...text.data.matchAll(pattern)].map((found) => [found.index, found.index + found[0].length]);
    if (spans.length) text.replaceWith(...withMarks(text.data, spans));
  }
  const isAfter = (mark) => start.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
  const marks = all("mark", section).filter(isAfter);
  const first = marks.find((mark) => wordsFrom(mark) === asked.get("near")) ?? marks[0];
  addEventListener("load", () => {
    if (first?.getBoundingClientRect().bottom > innerHeight) first.scrollIntoView({ block: "center" });
  });
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  event.preventDefault();
  const box = document.querySelector("input[type=search]");
  box.focus();
  box.select();
}

// Before the first paint, so that the page does not flash.
document.documentElement.classList.add("js");
if (rememberedTheme()) document.documentElement.dataset.theme = rememberedTheme();

addEventListener("keydown", focusSearchOnSlash);
addEventListener("DOMContentLoaded", () => {
  if (matchMedia("(max-width: 56rem)").matches) document.querySelector(".reader details")?.removeAttribute("open");
  setUpTheme();
  setUpTabs();
  setUpTree();
  markFoundWords();
});
