// Go to the address's #anchor, even if it is inside a closed <details>, or on another page of a long text.

function goToAnchor() {
  const anchor = decodeURIComponent(location.hash.slice(1));
  const target = document.getElementById(anchor);
  if (!target) {
    const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-anchors]"));
    const linkToItsPage = anchor && [...links].find((link) => link.dataset.anchors?.split(" ").includes(anchor));
    return linkToItsPage && location.replace(linkToItsPage.href + location.hash);
  }
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    if (fold.open) continue;
    fold.open = true;
    target.scrollIntoView();
  }
}

/**
 * Opens the table of contents on a wide screen, where it has a column of its own. On a phone it would cover the text.
 * @param {HTMLDetailsElement} contents
 */
function setUpContents(contents) {
  const wide = matchMedia("(min-width: 60rem)");
  contents.open = wide.matches;
  contents.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && !wide.matches) contents.open = false;
  });
}

export function anchors() {
  const contents = document.querySelector("details.at-hand");
  if (contents instanceof HTMLDetailsElement) setUpContents(contents);
  addEventListener("hashchange", goToAnchor);
  goToAnchor();
}
