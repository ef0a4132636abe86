// Starred and recent rulings. Only a title is kept, never an answer, which may since have changed.

import { all, el, keep, recall, root } from "./dom.js";

const MOST_RECENT = 30;
const shelved = (shelf) => recall(shelf, []).filter((ruling) => typeof ruling?.id === "string");
const without = (shelf, id) => shelved(shelf).filter((ruling) => ruling.id !== id);

function starButton(button) {
  const { star: id, title, source } = button.dataset;
  const isStarred = () => shelved("starred").some((ruling) => ruling.id === id);
  button.hidden = !keep("recent", [{ id, title, source }, ...without("recent", id)].slice(0, MOST_RECENT));
  button.setAttribute("aria-pressed", isStarred());
  button.addEventListener("click", () => {
    keep("starred", [...(isStarred() ? [] : [{ id, title, source }]), ...without("starred", id)]);
    button.setAttribute("aria-pressed", isStarred());
  });
}

function fill(section) {
  const { shelf, most } = section.dataset;
  const link = ({ id, title, source }) => el("a", { href: new URL(`r/${encodeURIComponent(id)}`, root) }, title, el("small", {}, source));
  const rulings = shelved(shelf).slice(0, most);
  section.querySelector("ul").replaceChildren(...rulings.map((ruling) => el("li", {}, link(ruling))));
  section.hidden = !rulings.length;
  for (const hint of all(`[data-empty=${shelf}]`)) hint.hidden = !section.hidden;
}

export function starred() {
  const fillAll = () => all("[data-shelf]").forEach(fill);
  all("[data-star]").forEach(starButton);
  document.querySelector("[data-forget]")?.addEventListener("click", () => keep("recent", []) && fillAll());
  addEventListener("pageshow", fillAll);
  fillAll();
}
