// A copy puts its lists together from single rulings. As in `parts.html`, each says only what is new of its source.

export function sayOnce() {
  const seen = new Set();
  let before;
  for (const source of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".source[data-document]"))) {
    const own = source.dataset.document;
    if (own === before) source.querySelector(".named")?.remove();
    if (seen.has(own)) source.querySelector(".caveats")?.remove();
    seen.add(own);
    before = own;
  }
}
