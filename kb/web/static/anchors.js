// An address's anchor may be inside something folded, or in another chapter or page of a long text.

function land() {
  const anchor = decodeURIComponent(location.hash.slice(1));
  const target = document.getElementById(anchor);
  if (!target) {
    const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-anchors]"));
    const holder = anchor && [...links].find((link) => link.dataset.anchors?.split(" ").includes(anchor));
    return holder && location.replace(holder.href + location.hash);
  }
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    if (fold.open) continue;
    fold.open = true;
    target.scrollIntoView();
  }
}

// On a wide screen the contents have a column of their own. On a phone they would cover the text.
/** @param {HTMLDetailsElement} contents */
function atHand(contents) {
  const wide = matchMedia("(min-width: 60rem)");
  contents.open = wide.matches;
  contents.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && !wide.matches) contents.open = false;
  });
}

export function anchors() {
  const contents = document.querySelector("details.at-hand");
  if (contents instanceof HTMLDetailsElement) atHand(contents);
  addEventListener("hashchange", land);
  land();
}
