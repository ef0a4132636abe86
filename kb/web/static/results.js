// Shorten a list of search results: show once the tags that all of them share, and on a phone fold the long ones.

import { all, el } from "./dom.js";

const PHONE = "(max-width: 40rem)";
const TALLEST = 14; // in rem: folding a shorter text would save less than its button takes

/** @param {Element} result */
const tagsOf = (result) => [...result.querySelectorAll(":scope > header .tag")];

/** @param {Element[]} results */
function showSharedTagsOnce(results) {
  const isShared = (/** @type {Element} */ tag) => results.every((result) => tagsOf(result).some((other) => other.isEqualNode(tag)));
  const shared = tagsOf(results[0]).filter(isShared);
  if (results.length < 2 || !shared.length) return;
  for (const tag of results.flatMap(tagsOf)) {
    if (shared.some((other) => other.isEqualNode(tag))) tag.remove();
  }
  results[0].before(el("p", { className: "shared" }, `All ${results.length} results: `, ...shared));
}

/**
 * Moves a document's caveats above its first result. No other result has them, and folding would hide them.
 * @param {Element} result
 */
function liftCaveats(result) {
  const caveats = result.querySelector(":scope > .source > .caveats");
  const title = result.querySelector(":scope > .source > .named a");
  if (caveats) result.before(el("p", { className: "source lifted" }, el("b", {}, title?.textContent ?? ""), caveats));
}

/**
 * A result's height without the source and the closed notes at its foot, which alone are no reason to fold it.
 * @param {Element} result
 */
function heightOfText(result) {
  const bottoms = [...result.querySelectorAll(":scope > :not(.source, details:not([open]))")].map((part) => part.getBoundingClientRect().bottom);
  return Math.max(...bottoms) - result.getBoundingClientRect().top;
}

/** @param {Element} result */
function fold(result) {
  const button = el("button", { type: "button", className: "unfold" }, "Cut short: read it whole");
  const unfold = () => {
    result.classList.remove("folded");
    button.remove();
  };
  button.addEventListener("click", () => {
    unfold();
    result.querySelector("a")?.focus({ preventScroll: true });
  });
  // A link below the cut can be reached by keyboard, and must then be seen.
  result.addEventListener("focusin", ({ target }) => {
    if (target !== button && !result.querySelector("header")?.contains(/** @type {Node} */ (target))) unfold();
  });
  result.classList.add("folded");
  result.append(button);
}

export function results() {
  const listed = /** @type {Element[]} */ (all("main > .entry:not(.card)"));
  if (!listed.length) return;
  showSharedTagsOnce(listed);
  if (listed.length < 2 || !matchMedia(PHONE).matches) return;
  listed.forEach(liftCaveats);
  const tallest = TALLEST * parseFloat(getComputedStyle(document.documentElement).fontSize);
  listed.filter((result) => heightOfText(result) > tallest).forEach(fold);
}
