// What every page does: the theme, tabs, the contents tree, and keeping the reader's place for Back.
"use strict";

const A_YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isShortcut = (event) => !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea"));

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

/** The id that the address points at. */
function targetId() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

/** Keep something with this step of the browser's history, for when Back returns to it. */
function remember(state, address = location.href) {
  history.replaceState({ ...history.state, ...state }, "", address);
}

/** The browser's own attempt comes before a script has opened the tree or listed the results. */
function restoreScroll() {
  if (history.state?.scrolled === undefined) return;
  scrollTo(0, history.state.scrolled);
  remember({ scrolled: undefined });
}

/** From disk, Firefox gives each page its own storage but shares cookies. A browser may refuse both. */
function rememberedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("theme", chosen);
    if (chosen && location.protocol === "file:") document.cookie = `theme=${chosen}; path=/; max-age=${A_YEAR_IN_SECONDS}`;
    return (location.protocol === "file:" && /\btheme=(dark|light)/.exec(document.cookie)?.[1]) || localStorage.getItem("theme");
  } catch {
    return null;
  }
}

function applyTheme(theme = rememberedTheme()) {
  if (theme) document.documentElement.dataset.theme = theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.querySelector(".theme")?.setAttribute("aria-pressed", isDark);
}

function setUpTheme() {
  const button = document.querySelector(".theme");
  button.addEventListener("click", () => {
    const theme = button.matches("[aria-pressed=true]") ? "light" : "dark";
    rememberedTheme(theme);
    applyTheme(theme);
  });
  // A page that comes back from the browser's cache, or is open in another tab, has the theme that it was left with.
  for (const name of ["pageshow", "storage", "focus"]) addEventListener(name, () => applyTheme());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => applyTheme());
  applyTheme();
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
    remember({}, tabs[n].hash);
  };
  const follow = () => {
    const wanted = document.getElementById(targetId());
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
  const [twigs, expand] = [all(".twig"), document.getElementById("expand")];
  if (!twigs.length) return;
  const isOpen = (twig) => twig.matches("[aria-expanded=true]");
  const open = (test) => {
    twigs.forEach((twig, n) => twig.setAttribute("aria-expanded", test(twig, n)));
    if (expand) expand.textContent = twigs.every(isOpen) ? "Collapse all" : "Expand all";
    remember({ open: twigs.map(isOpen) });
  };
  for (const twig of twigs) twig.addEventListener("click", () => open((one) => isOpen(one) !== (one === twig)));
  expand?.addEventListener("click", () => {
    const opening = !twigs.every(isOpen);
    open(() => opening);
  });
  const before = history.state?.open;
  open((twig, n) => before?.[n] ?? isOpen(twig));
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  const box = document.querySelector("input[type=search]");
  box.focus();
  box.select();
}

// Before the first paint, so that the page does not flash.
document.documentElement.classList.add("js");
applyTheme();

addEventListener("keydown", focusSearchOnSlash);
addEventListener("click", (event) => event.target.closest(":is(.panel, .hits) a") && remember({ scrolled: scrollY }));
addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  setUpTree();
  setUpTabs();
  if (document.querySelector(".tabs")) restoreScroll();
});
