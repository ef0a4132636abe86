// The search box: "/" to focus it, suggestions as you type, and arrow keys through suggestions and results.

import { all, el, isCopy, root } from "./dom.js";
import { editionMenu, withShownEdition } from "./menu.js";

const form = document.querySelector("form.search");
const input = form?.elements.q;
const list = el("ul", { id: "suggestions", className: "suggestions", hidden: true, role: "listbox", ariaLabel: "Suggestions" });
let active = -1;
let pending;

function option({ text, detail, marks = [], url }, index) {
  const tags = marks.flatMap((mark) => [" ", el("b", { className: "tag warn" }, mark)]);
  const item = el("li", { id: `suggestion-${index}`, role: "option" }, el("span", {}, text), el("small", {}, detail, ...tags));
  item.dataset.url = url;
  return item;
}

function show(rows) {
  list.replaceChildren(...rows.map(option));
  list.hidden = !rows.length;
  input.setAttribute("aria-expanded", !list.hidden);
  select(-1);
}

function close() {
  pending?.abort();
  show([]);
}

function select(index) {
  active = index;
  [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === index));
  input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  list.children[index]?.scrollIntoView({ block: "nearest" });
}

async function ask(signal) {
  const [game, edition = ""] = form.elements.play.value.split("/");
  if (isCopy) return (await import("./copy/suggest.js")).suggest(input.value, game, edition);
  const query = new URLSearchParams({ q: input.value, game, edition, as_of: form.elements.as_of?.value ?? "" });
  const at = document.querySelector("[data-at]")?.dataset.at.split("/");
  if (at?.[0] === game && at[1] === edition) query.set("event", `${game}/${at[2]}`);
  return (await fetch(new URL(`suggest.json?${query}`, root), { signal })).json();
}

async function suggest() {
  if (input.value.trim().length < 2) return close();
  pending?.abort();
  const { signal } = (pending = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, 100));
  try {
    signal.throwIfAborted();
    const { subjects, questions } = await ask(signal);
    signal.throwIfAborted();
    show([
      ...subjects.map((s) => ({ text: s.matched === s.name ? s.name : `${s.name} (${s.matched})`, detail: `${s.kind.replaceAll("-", " ")} · ${s.game}`, marks: s.marks, url: s.url })),
      ...questions.map((q) => ({ text: q.question, detail: `${q.heading} · ${q.source}`, marks: q.marks, url: q.url })),
    ]);
  } catch {
    // Overtaken by the next key, or offline: the form still works.
  }
}

// The suggestions were made for what the menu reads, so the next page must be too.
function follow(item) {
  location.assign(withShownEdition(item.dataset.url, form.elements.play));
}

function moveAmongResults(step) {
  const results = [input, ...all("main .entry a.open")].filter((link) => link.checkVisibility?.() ?? true);
  const next = results.includes(document.activeElement) && results[results.indexOf(document.activeElement) + step];
  next && next.focus();
  return Boolean(next);
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    input.focus();
    input.select();
  } else if (step && !list.hidden) {
    select(Math.max(-1, Math.min(list.children.length - 1, active + step)));
  } else if (event.key === "Enter" && active >= 0) {
    follow(list.children[active]);
  } else if (event.key === "Escape" && !list.hidden) {
    close();
  } else if (!step || !moveAmongResults(step)) {
    return;
  }
  event.preventDefault();
}

export function searchBox() {
  input.parentNode.append(list);
  for (const [name, value] of Object.entries({ role: "combobox", "aria-controls": list.id, "aria-expanded": false, "aria-autocomplete": "list" })) {
    input.setAttribute(name, value);
  }
  input.addEventListener("input", suggest);
  input.addEventListener("blur", close);
  // Before the box loses its focus, which would close the list under the finger.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => follow(event.target.closest("li")));
  editionMenu(form);
  document.addEventListener("keydown", onKey);
  // The box is at the top, and the thumb at the bottom.
  document.querySelector(".to-search").addEventListener("click", (event) => {
    event.preventDefault();
    input.focus();
    input.select();
  });
}
