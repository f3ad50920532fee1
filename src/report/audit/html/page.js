"use strict";
const table = document.querySelector("table.skills");
const search = document.getElementById("search");
const chip = document.getElementById("filter");
const count = document.getElementById("count");
const outside = document.getElementById("outside");
const total = count.textContent;
const skills = [...table.tBodies];
const headers = [...table.tHead.rows[0].cells];
const texts = new Map();

// A view is all that the reader has chosen. Each entry of the history holds one, and the address spells it out.
const START = { only: "", search: "", sort: "-urgency", open: [] };
let view = START;

function viewAt(hash) {
  const parts = hash.slice(1).split("&");
  // Tags and ids are already in the form that an address needs, so only the search is decoded.
  const value = (key) => parts.find((part) => part.startsWith(`${key}=`))?.slice(key.length + 1);
  const words = (key) => new URLSearchParams(hash.slice(1)).get(key);
  const id = `skill=${value("skill")}`;
  const isKnown = document.getElementById(id) !== null;
  return {
    only: value("only") ?? START.only,
    // A link may outlive its skill, or the name may have come to mean two.
    search: (isKnown ? null : words("skill")) ?? words("search") ?? START.search,
    sort: value("sort") ?? START.sort,
    open: isKnown ? [id] : [],
  };
}

function addressOf({ only, search, sort, open }) {
  const parts = [
    open.at(-1),
    only && `only=${only}`,
    search && new URLSearchParams({ search }),
    sort !== START.sort && `sort=${sort}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

function textOf(item) {
  if (!texts.has(item)) {
    // A catalog-wide finding names other skills too.
    const parts = item.querySelectorAll("th > *, .plugin, .category, .tier, .chips li, .findings p:not(.catalog-wide)");
    texts.set(item, [...parts].map((part) => part.textContent).join(" ").toLowerCase());
  }
  return texts.get(item);
}

// Hides those of `items` that the view leaves out, and counts the rest.
function narrow(items) {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  const tags = view.only.split(",").filter(Boolean);
  let shown = 0;
  for (const item of items) {
    const hasTags = tags.every((tag) => item.dataset.tags.split(" ").includes(tag));
    item.hidden = !(hasTags && words.every((word) => textOf(item).includes(word)));
    shown += !item.hidden;
  }
  return shown;
}

function drawFilter() {
  const shown = narrow(skills);
  count.textContent = shown === skills.length ? total : `${shown.toLocaleString("en")} of ${total}`;
  document.getElementById("no-match").hidden = shown > 0;
  outside.hidden = !(view.only || view.search.trim()) || narrow(outside.querySelectorAll("li")) === 0;
  if (search.value !== view.search) search.value = view.search;
  chip.hidden = !view.only;
  if (chip.hidden) return;
  const label = document.querySelector(`[data-filter="${CSS.escape(view.only)}"]`)?.dataset.label ?? view.only;
  chip.textContent = `${label} ✕`;
  chip.setAttribute("aria-label", `Remove the filter: ${label}`);
}

const cellOf = (skill, header) => skill.rows[0].cells[header.cellIndex];
const isNumeric = (header) => "number" in cellOf(skills[0], header).dataset;

function drawOrder() {
  const descends = view.sort.startsWith("-");
  const header = headers.find(({ className }) => className === view.sort.replace(/^-/, ""));
  if (!header) return;
  const compare = isNumeric(header) ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const keyOf = (cell) => cell.dataset.number ?? cell.firstChild?.textContent ?? "";
  const keyed = skills.map((skill) => [keyOf(cellOf(skill, header)), skill]);
  keyed.sort(([a], [b]) => (descends ? compare(b, a) : compare(a, b)));
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descends ? "descending" : "ascending");
  // Moving rows one at a time would have the table re-index them after each.
  const focused = document.activeElement;
  const sorted = document.createDocumentFragment();
  const head = table.tHead;
  table.replaceChildren();
  sorted.append(head);
  for (const [, skill] of keyed) sorted.append(skill);
  table.append(sorted);
  focused.focus({ preventScroll: true });
}

function drawOpen(id) {
  const skill = document.getElementById(id);
  if (!skill) return;
  const isOpen = view.open.includes(id);
  skill.querySelector("button").setAttribute("aria-expanded", isOpen);
  skill.rows[1].hidden = !isOpen;
  skill.classList.toggle("open", isOpen);
}

function show(next) {
  const before = view;
  view = next;
  if (view.sort !== before.sort) drawOrder();
  drawFilter();
  [...before.open, ...view.open].forEach(drawOpen);
}

// Back undoes a step. The history comes first, so that it keeps the place on the page that is being left.
function step(change) {
  const next = { ...view, ...change };
  if (addressOf(next) !== location.hash) history.pushState(next, "", addressOf(next));
  amend(change);
}

function amend(change) {
  show({ ...view, ...change });
  history.replaceState(view, "", addressOf(view));
}

function scrollToView() {
  const skill = document.getElementById(view.open.at(-1));
  if (skill) {
    skill.scrollIntoView();
    skill.querySelector("button").focus({ preventScroll: true });
  } else if (view.only || view.search) {
    document.getElementById("skills").scrollIntoView();
  }
}

// An entry without a view is an address that was typed or followed. One that names a section leaves the view alone.
function arrive() {
  const isNew = history.state === null && location.hash.includes("=");
  show(history.state ?? (isNew ? viewAt(location.hash) : view));
  history.replaceState(view, "");
  if (isNew) scrollToView();
}

function toggle({ id }) {
  const others = view.open.filter((other) => other !== id);
  if (view.open.includes(id)) amend({ open: others });
  else step({ open: [...others, id] });
}

function sortBy(header) {
  const before = header.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumeric(header);
  amend({ sort: `${descends ? "-" : ""}${header.className}` });
}

function clear() {
  if (view.only || view.search) step({ only: "", search: "" });
}

search.addEventListener("input", () => {
  const isFreshStep = !view.search || view.open.length > 0;
  (isFreshStep ? step : amend)({ search: search.value, open: [] });
});

chip.addEventListener("click", () => {
  step({ only: "" });
  search.focus();
});

table.addEventListener("click", ({ target }) => {
  const header = target.closest("thead th");
  const summary = target.closest("tbody tr:first-child");
  const isSelecting = !target.closest("button") && !getSelection().isCollapsed;
  if (header) sortBy(header);
  else if (summary && !isSelecting) toggle(summary.parentElement);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-filter]");
  const link = event.target.closest("a[href^='#skill=']");
  if (button) {
    step({ only: button.dataset.filter, search: "", open: [] });
    scrollToView();
    chip.focus({ preventScroll: true });
  } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    step({ only: "", search: "", open: [link.hash.slice(1)] });
    scrollToView();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    clear();
  }
});

addEventListener("popstate", arrive);
arrive();
