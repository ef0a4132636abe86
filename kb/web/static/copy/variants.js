// Choose and apply a variant of a copy's page, for another day, edition or event.

const COPY = "\ufdd1"; // begins a patch's line that stands for a range of the page's own lines

/**
 * Picks the value for today, by the reader's clock. `coming` maps days, earliest first, to what replaces `usual` from then on.
 * @template T
 * @param {T} usual
 * @param {Record<string, T>} coming
 */
export function forToday(usual, coming = {}) {
  const now = new Date();
  const today = new Date(now.getTime() - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
  return Object.entries(coming).filter(([day]) => day <= today).pop()?.[1] ?? usual;
}

/** @param {string} page */
export const mainOf = (page) => page.slice(page.indexOf("<main"), page.lastIndexOf("</main>") + "</main>".length);

/**
 * Applies a patch that `copies/patches.py` made.
 * @param {string} usual
 * @param {string} patch
 */
export function patched(usual, patch) {
  const lines = usual.split("\n");
  const copied = (/** @type {string} */ range) => lines.slice(...range.split(",").map(Number));
  return patch.split("\n").flatMap((line) => (line.startsWith(COPY) ? copied(line.slice(1)) : line)).join("\n");
}
