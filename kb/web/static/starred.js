// Starred and recent rulings. Only a title is kept, never an answer, which may since have changed.

import { all, el, keep, recall, root } from "./dom.js";

const MOST_RECENT = 30;
const shelved = (shelf) => recall(shelf, []).filter((ruling) => typeof ruling?.id === "string");
const without = (shelf, id) => shelved(shelf).filter((ruling) => ruling.id !== id);

// A ruling takes over the ids that lead to it, as when an original replaces its digest. It keeps its place in the list.
function takeOver(shelf, ruling, formerIds) {
  const followed = shelved(shelf).map((kept) => (formerIds.includes(kept.id) ? ruling : kept));
  keep(shelf, followed.filter(({ id }, at) => followed.findIndex((other) => other.id === id) === at));
}

function starButton(button) {
  const { star: id, title, source, formerly = "" } = button.dataset;
  for (const shelf of ["starred", "recent"]) takeOver(shelf, { id, title, source }, formerly.split(" "));
  const isStarred = () => shelved("starred").some((ruling) => ruling.id === id);
  button.hidden = !keep("recent", [{ id, title, source }, ...without("recent", id)].slice(0, MOST_RECENT));
  const show = () => button.setAttribute("aria-pressed", isStarred());
  show();
  addEventListener("pageshow", show);
  button.addEventListener("click", () => {
    keep("starred", [...(isStarred() ? [] : [{ id, title, source }]), ...without("starred", id)]);
    show();
  });
}

function removeButton(section, { id, title }, at) {
  const button = el("button", { type: "button", ariaLabel: `Remove the star from ${title}` }, "Remove");
  button.addEventListener("click", () => {
    keep("starred", without("starred", id));
    fill(section);
    // The button is gone, and a keyboard would otherwise start again from the top of the page.
    const left = all("li > button", section);
    (left[at] ?? left.at(-1) ?? document.querySelector("[data-empty=starred]"))?.focus();
  });
  return button;
}

function fill(section) {
  const { shelf, most } = section.dataset;
  const link = ({ id, title, source }) => el("a", { href: new URL(`r/${encodeURIComponent(id)}`, root) }, title, el("small", {}, source));
  const row = (ruling, at) => el("li", {}, link(ruling), shelf === "starred" && removeButton(section, ruling, at));
  const rulings = shelved(shelf).slice(0, most);
  section.querySelector("ul").replaceChildren(...rulings.map(row));
  section.hidden = !rulings.length;
  for (const hint of all(`[data-empty=${shelf}]`)) hint.hidden = !section.hidden;
}

// The page lists the ids that now lead to other rulings. Only a star on one of those costs a request.
async function follow(moved) {
  for (const { id } of shelved("starred").filter((ruling) => moved.has(ruling.id))) {
    const page = await fetch(new URL(`r/${encodeURIComponent(id)}`, root)).then((reply) => reply.text(), () => "");
    const now = new DOMParser().parseFromString(page, "text/html").querySelector("[data-star]")?.dataset;
    if (now) for (const shelf of ["starred", "recent"]) takeOver(shelf, { id: now.star, title: now.title, source: now.source }, [id]);
  }
}

export function starred() {
  const fillAll = () => all("[data-shelf]").forEach(fill);
  all("[data-star]").forEach(starButton);
  document.querySelector("[data-forget]")?.addEventListener("click", () => keep("recent", []) && fillAll());
  addEventListener("pageshow", fillAll);
  fillAll();
  const moved = document.querySelector("[data-moved]")?.dataset.moved;
  if (moved) follow(new Set(moved.split(" "))).then(fillAll);
}
