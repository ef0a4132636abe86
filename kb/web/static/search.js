// The search box: "/" to focus it, suggestions as you type, and arrow keys through suggestions and results.

const form = document.querySelector("form.search");
const input = form.elements.q;
const list = Object.assign(document.createElement("ul"), { id: "suggestions", className: "suggestions", hidden: true });
let active = -1;
let pending;

list.setAttribute("role", "listbox");
list.setAttribute("aria-label", "Suggestions");
input.parentNode.append(list);
for (const [name, value] of Object.entries({ role: "combobox", "aria-controls": list.id, "aria-expanded": false, "aria-autocomplete": "list" })) {
  input.setAttribute(name, value);
}

function option({ text, detail, url }, index) {
  const item = Object.assign(document.createElement("li"), { id: `suggestion-${index}` });
  item.append(Object.assign(document.createElement("span"), { textContent: text }));
  item.append(Object.assign(document.createElement("small"), { textContent: detail }));
  item.setAttribute("role", "option");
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

async function suggest() {
  if (input.value.trim().length < 2) return close();
  pending?.abort();
  const { signal } = (pending = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, 100));
  const [game, edition = ""] = form.elements.play.value.split("/");
  const query = new URLSearchParams({ q: input.value, game, edition, as_of: form.elements.as_of?.value ?? "" });
  try {
    const { subjects, questions } = await (await fetch(`${form.dataset.suggest}?${query}`, { signal })).json();
    show([
      ...subjects.map((s) => ({ text: s.matched === s.name ? s.name : `${s.name} (${s.matched})`, detail: `${s.kind.replaceAll("-", " ")} · ${s.game}`, url: s.url })),
      ...questions.map((q) => ({ text: q.question, detail: q.heading, url: q.url })),
    ]);
  } catch {
    // Overtaken by the next key, or offline: the form still works.
  }
}

function moveAmongResults(step) {
  const results = [input, ...document.querySelectorAll("main .entry a.open")].filter((link) => link.checkVisibility?.() ?? true);
  const next = results.includes(document.activeElement) && results[results.indexOf(document.activeElement) + step];
  next && next.focus();
  return Boolean(next);
}

input.addEventListener("input", suggest);
input.addEventListener("blur", close);
// Before the box loses its focus, which would close the list under the finger.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", (event) => location.assign(event.target.closest("li").dataset.url));
form.elements.play.addEventListener("change", () => input.value.trim() && form.requestSubmit());

document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    input.focus();
    input.select();
  } else if (step && !list.hidden) {
    select(Math.max(-1, Math.min(list.children.length - 1, active + step)));
  } else if (event.key === "Enter" && active >= 0) {
    location.assign(list.children[active].dataset.url);
  } else if (event.key === "Escape" && !list.hidden) {
    close();
  } else if (!step || !moveAmongResults(step)) {
    return;
  }
  event.preventDefault();
});
