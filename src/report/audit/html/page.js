"use strict";
const table = document.querySelector("table.skills");
const search = document.getElementById("search");
const chip = document.getElementById("filter");
const count = document.getElementById("count");
const outside = document.getElementById("outside");
const menus = [...document.querySelectorAll(".tools select")];
const total = count.textContent;
const skills = [...table.tBodies];
const headers = [...table.tHead.rows[0].cells];
const texts = new Map();
const collator = new Intl.Collator("en", { numeric: true });

// A view is all that the reader has chosen. Each entry of the history holds one, and the address spells it out.
// Until a sort is chosen, the best match comes first, and then the most urgent.
const START = { only: "", search: "", sort: "", open: [], section: "" };
let view = START;
let order = skills;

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
    section: parts.find((part) => !part.includes("=")) ?? START.section,
  };
}

function addressOf({ only, search, sort, open, section }) {
  const parts = [
    section,
    open.at(-1),
    only && `only=${only}`,
    search && new URLSearchParams({ search }),
    sort && `sort=${sort}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

const wordsOf = (text) => text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
const chosenTags = () => view.only.split(",").filter(Boolean);

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };

function textOf(item) {
  if (!texts.has(item)) {
    const parts = item.rows ? [...item.querySelectorAll("th > *, .plugin, .category, .tier")] : [item];
    const details = (item.querySelector("noscript")?.textContent ?? "")
      // A catalog-wide finding names other skills too.
      .replace(/<p class="message catalog-wide">.*?<\/p>/g, "")
      // These words are the same for every sound skill.
      .replace(/<span class="badge (none|passed)">[^<]*<\/span> <div>.*?<\/div>/g, "")
      .replace(/<\/?code>/g, "")
      .replace(/<[^>]*>/g, " ")
      .replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);
    texts.set(item, [...parts.map((part) => part.textContent), details].join(" ").toLowerCase());
  }
  return texts.get(item);
}

// Hides those of `items` that the view leaves out, and counts the rest.
function narrow(items) {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  const tags = chosenTags();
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
  for (const menu of menus) {
    menu.value = chosenTags().find((tag) => [...menu.options].some(({ value }) => value === tag)) ?? "";
  }
  chip.hidden = !view.only;
  if (chip.hidden) return;
  const label = chosenTags().map(labelOf).join(", ");
  chip.textContent = `${label} ✕`;
  chip.setAttribute("aria-label", `Remove the filter: ${label}`);
}

function labelOf(tag) {
  const offer = document.querySelector(`option[value="${CSS.escape(tag)}"], [data-filter="${CSS.escape(tag)}"]`);
  return offer?.dataset.label ?? new URLSearchParams(`tag=${tag}`).get("tag").replace(":", " ");
}

const cellOf = (skill, header) => skill.rows[0].cells[header.cellIndex];
const isNumeric = (header) => "number" in cellOf(skills[0], header).dataset;

// Lower is better: the whole name, whole words of it, its start, any part of it, whole words of the description.
function rankOf(skill, words) {
  const name = wordsOf(skill.querySelector("button").textContent);
  const [whole, wanted] = [name.join(" "), words.join(" ")];
  if (whole === wanted) return 0;
  if (words.every((word) => name.includes(word))) return whole.startsWith(wanted) ? 1 : 2;
  if (whole.startsWith(wanted)) return 3;
  const description = wordsOf(skill.querySelector(".description").textContent);
  if (words.every((word) => description.includes(word))) return 4;
  return words.every((word) => whole.includes(word)) ? 5 : 6;
}

function sorted(keyOf, compare) {
  const keyed = skills.map((skill) => [keyOf(skill), skill]);
  return keyed.sort(([a], [b]) => compare(a, b)).map(([, skill]) => skill);
}

function sortedByColumn(header, descends) {
  const compare = isNumeric(header) ? (a, b) => a - b : collator.compare;
  const keyOf = (cell) => cell.dataset.number ?? cell.firstChild?.textContent ?? "";
  return sorted((skill) => keyOf(cellOf(skill, header)), (a, b) => (descends ? compare(b, a) : compare(a, b)));
}

function drawOrder() {
  const words = wordsOf(view.search);
  for (const header of headers) header.removeAttribute("aria-sort");
  if (!view.sort && words.length > 0) {
    arrange(sorted((skill) => (skill.hidden ? 0 : rankOf(skill, words)), (a, b) => a - b));
    return;
  }
  const sort = view.sort || "-urgency";
  const header = headers.find(({ className }) => className === sort.replace(/^-/, ""));
  header?.setAttribute("aria-sort", sort.startsWith("-") ? "descending" : "ascending");
  arrange(header ? sortedByColumn(header, sort.startsWith("-")) : skills);
}

// Moves only the rows that show, since moving a row is what a sort spends its time on.
function arrange(wanted) {
  const shown = wanted.filter((skill) => !skill.hidden);
  const present = order.filter((skill) => !skill.hidden);
  if (shown.every((skill, at) => skill === present[at])) return;
  order = [...order.filter((skill) => skill.hidden), ...shown];
  table.append(...shown);
}

function drawOpen(id) {
  const skill = document.getElementById(id);
  if (!skill) return;
  const isOpen = view.open.includes(id);
  const unparsed = skill.querySelector("noscript:last-child");
  unparsed?.insertAdjacentHTML("afterend", unparsed.textContent);
  skill.querySelector("button").setAttribute("aria-expanded", isOpen);
  skill.rows[1].hidden = !isOpen;
  skill.classList.toggle("open", isOpen);
}

function show(next) {
  const before = view;
  view = next;
  drawFilter();
  if (["sort", "search", "only"].some((key) => view[key] !== before[key])) drawOrder();
  [...before.open, ...view.open].forEach(drawOpen);
}

// Back undoes a step. The history comes first, so that it keeps the place on the page that is being left.
function step(change) {
  const next = { ...view, section: "", ...change };
  if (addressOf(next) !== addressOf(view)) history.pushState(next, "", addressOf(next));
  amend(next);
}

function amend(change) {
  show({ ...view, ...change });
  history.replaceState(view, "", addressOf(view));
}

function scrollToView() {
  const skill = document.getElementById(view.open.at(-1));
  if (view.section) {
    document.getElementById(view.section)?.scrollIntoView();
  } else if (skill) {
    skill.scrollIntoView();
    skill.querySelector("button").focus({ preventScroll: true });
  } else if (view.only || view.search || view.sort) {
    document.getElementById("skills").scrollIntoView();
  }
}

// An entry without a view is an address that was typed or followed.
function arrive() {
  const isNew = history.state === null;
  show(history.state ?? viewAt(location.hash));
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
  step({ sort: `${descends ? "-" : ""}${header.className}` });
}

function clear() {
  if (view.only || view.search) step({ only: "", search: "" });
}

search.addEventListener("input", () => {
  const change = { search: search.value, open: [], section: "" };
  // A new search drops the sort, so that the best match comes first.
  if (!view.search) step({ ...change, sort: "" });
  else if (view.open.length > 0) step(change);
  else amend(change);
});

for (const menu of menus) {
  menu.addEventListener("change", () => {
    const others = chosenTags().filter((tag) => !tag.startsWith(`${menu.dataset.key}:`));
    step({ only: [...others, menu.value].filter(Boolean).join(","), open: [] });
  });
}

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
  const button = event.target.closest("[data-filter], [data-sort]");
  const link = event.target.closest("a[href^='#']");
  if (button) {
    const { filter = "", sort = view.sort } = button.dataset;
    step({ only: filter, search: "", sort, open: [] });
    scrollToView();
    (filter ? chip : table.querySelector("[aria-sort] button")).focus({ preventScroll: true });
  } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    const id = link.hash.slice(1);
    step(link.closest("nav") ? { section: id } : { only: "", search: "", open: [id] });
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
