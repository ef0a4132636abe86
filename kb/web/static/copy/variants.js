// A copy's page as it is on another day or at another table.

const COPY = "\ufdd1";

/**
 * `coming` has what takes the place of `usual` from the first day of each coming version, earliest first.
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
 * The other half of `copies/patches.py`.
 * @param {string} usual
 * @param {string} patch
 */
export function patched(usual, patch) {
  const lines = usual.split("\n");
  const copied = (/** @type {string} */ range) => lines.slice(...range.split(",").map(Number));
  return patch.split("\n").flatMap((line) => (line.startsWith(COPY) ? copied(line.slice(1)) : line)).join("\n");
}
