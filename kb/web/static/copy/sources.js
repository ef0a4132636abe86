// Remove repeated titles and caveats from the source lines of a list, as `parts.html` does on the server.
// A copy needs this because it builds its lists from single rulings.

export function sayOnce() {
  const seen = new Set();
  let before;
  for (const source of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".source[data-document]"))) {
    const documentKey = source.dataset.document;
    if (documentKey === before) source.querySelector(".named")?.remove();
    if (seen.has(documentKey)) source.querySelector(".caveats")?.remove();
    seen.add(documentKey);
    before = documentKey;
  }
}
