// What the service worker keeps in the browser's caches: saved copies, and the parts of unfinished saves.

/**
 * @typedef {object} Saved The record of a game whose whole copy is saved.
 * @property {string} game
 * @property {string} name
 * @property {string} version
 * @property {number} downloaded When it was downloaded, in ms.
 * @property {number} checked When it was last found to be up to date.
 * @property {boolean} isBehind The site has another version.
 * @property {string | null} failure Why the last check or update failed.
 *
 * @typedef {object} Unfinished The record of a save that is running, or has stopped.
 * @property {string} game
 * @property {string} name
 * @property {number} done How many parts are stored.
 * @property {number} total How many parts there are, or 0 until the site has listed them.
 * @property {number} tries How many tries were made since a part last arrived.
 * @property {string | null} failure Why it stopped.
 *
 * @typedef {{ pages: Record<string, [string, number[]]>, aliases: Record<string, string>, lines: string[] }} Copy
 */

export const ROOT = new URL(".", location.href); // the worker is served from the top of the site
export const COPIES = `rulings-kb:${ROOT.pathname}`; // this cache has a `Saved` and a `Copy` for each game
export const PARTS = `rulings-kb-parts:${ROOT.pathname}`; // this one has an `Unfinished` and its parts

/** @param {string} game The site has the game's name and version here, and a cache has its record. */
export const aboutAddress = (game) => new URL(`offline/${game}.json`, ROOT);
/** @param {string} game The site has the list of parts here, and the cache has the whole copy. */
export const copyAddress = (game) => new URL(`offline/${game}/copy.json`, ROOT);

// Records

/** @param {string} cacheName */
async function readRecords(cacheName) {
  const cache = await caches.open(cacheName);
  const keys = (await cache.keys()).filter(({ url }) => /^offline\/[^/]+\.json$/.test(url.slice(ROOT.href.length)));
  const found = await Promise.all(keys.map(async (key) => (await cache.match(key))?.json()));
  return found.filter(Boolean);
}

/** @param {string} cacheName @param {Saved | Unfinished} record */
export async function writeRecord(cacheName, record) {
  await (await caches.open(cacheName)).put(aboutAddress(record.game), new Response(JSON.stringify(record)));
}

/**
 * Sorted newest first. Every copy has the pages that all games share, and the newest copy should answer for those.
 * @returns {Promise<Saved[]>}
 */
export const savedGames = async () => (await readRecords(COPIES)).sort((one, other) => (other.downloaded ?? 0) - (one.downloaded ?? 0));

/** @returns {Promise<Unfinished[]>} */
export const unfinishedSaves = () => readRecords(PARTS);

// Parts

/**
 * Deletes a game's stored parts, except those at the `wanted` addresses. Returns the addresses of those that remain.
 * @param {string} game @param {string[]} wanted
 */
export async function keepOnlyParts(game, wanted) {
  const cache = await caches.open(PARTS);
  const folder = new URL("parts/", copyAddress(game)).href;
  const stored = (await cache.keys()).map(({ url }) => url).filter((url) => url.startsWith(folder));
  await Promise.all(stored.filter((url) => !wanted.includes(url)).map((url) => cache.delete(url)));
  return stored.filter((url) => wanted.includes(url));
}

/** @param {string} game */
export async function dropUnfinished(game) {
  await keepOnlyParts(game, []);
  await (await caches.open(PARTS)).delete(aboutAddress(game));
}

// Copies

/** @type {Promise<Copy[]> | undefined} Kept in memory so that each request need not parse the copies again. */
let parsedCopies;

/** @returns {Promise<Copy[]>} */
async function parseCopies() {
  const cache = await caches.open(COPIES);
  const found = await Promise.all((await savedGames()).map(async ({ game }) => (await cache.match(copyAddress(game)))?.json()));
  return found.filter(Boolean);
}

export const savedCopies = () => (parsedCopies ??= parseCopies());

/** @param {Saved} record @param {Blob} copy */
export async function storeCopy(record, copy) {
  await (await caches.open(COPIES)).put(copyAddress(record.game), new Response(copy));
  await writeRecord(COPIES, record);
  parsedCopies = undefined;
  await dropUnfinished(record.game);
}

/** @param {string} game */
export async function deleteCopy(game) {
  const cache = await caches.open(COPIES);
  await cache.delete(aboutAddress(game));
  await cache.delete(copyAddress(game));
  parsedCopies = undefined;
  await dropUnfinished(game);
}
