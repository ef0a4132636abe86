// "Show the players" opens at the passage that was matched, and Close returns to where it was opened from.

import { all, keep, recall } from "./dom.js";

const BLOCKS = ":scope > .prose :is(p, li, tr)";

/** @param {HTMLAnchorElement} link In a list of results, or under a card's text. */
function rememberOpening(link) {
  const matched = link.dataset.matched?.split(",").map(Number) ?? [];
  keep("showing", { path: link.pathname, from: location.pathname, matched });
}

function openedFromResults() {
  /** @type {{ path?: string, from?: string, matched?: number[] }} */
  const showing = recall("showing", {});
  const isThisPage = location.hash === "#show" && showing.path === location.pathname && history.length > 1;
  return isThisPage && document.referrer && new URL(document.referrer).pathname === showing.from ? showing : null;
}

export function players() {
  for (const link of all(':is(.entry, .definition) a[href$="#show"]')) link.addEventListener("click", () => rememberOpening(link));
  const showing = openedFromResults();
  const close = () => (showing ? history.back() : location.replace("#main"));
  addEventListener("keydown", (event) => event.key === "Escape" && location.hash === "#show" && close());
  if (!showing) return;
  const blocks = document.querySelector(".ruling > .entry")?.querySelectorAll(BLOCKS) ?? [];
  for (const at of showing.matched ?? []) blocks[at]?.classList.add("matched");
  const reveal = () => document.querySelector(".matched")?.scrollIntoView({ block: "center" });
  reveal();
  // Until the page has loaded, the browser keeps scrolling back to the address's own anchor.
  addEventListener("load", () => requestAnimationFrame(reveal));
  document.querySelector(".close")?.addEventListener("click", (event) => {
    event.preventDefault();
    close();
  });
}
