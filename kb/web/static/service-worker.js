// Saves games, keeps them up to date, and answers from them when the site is out of reach or too slow.
//
// A browser ends a worker when it likes: Firefox does so a minute after the last message. So a save stores each part as
// it arrives, and a page keeps sending `watch`, which keeps the worker alive or makes a new one go on with the save.

/**
 * @typedef {object} Saved A game that has a whole copy.
 * @property {string} game
 * @property {string} name
 * @property {string} version
 * @property {number} downloaded When, in ms.
 * @property {number} checked When it was last found to be current.
 * @property {boolean} isBehind The site has another version.
 * @property {string | null} failure Why the last check or update failed.
 *
 * @typedef {object} Unfinished A save that is under way, or has stopped.
 * @property {string} game
 * @property {string} name
 * @property {number} done Parts that are stored.
 * @property {number} total Parts in all, or 0 until the site has listed them.
 * @property {number} tries Tries since a part last arrived.
 * @property {string | null} failure Why it stopped.
 *
 * @typedef {{ action: "list" | "check" | "update" | "watch" | "save" | "remove", game?: string }} Message
 * @typedef {{ records: Saved[], unfinished: Unfinished[], failure?: string | null }} Report The answer to each message.
 * @typedef {{ pages: Record<string, [string, number[]]>, aliases: Record<string, string>, lines: string[] }} Copy
 */

/**
 * TypeScript's own types for a worker can't be loaded beside those for a page.
 * @typedef {MessageEvent<Message> & { request: Request, waitUntil(work: Promise<unknown>): void,
 *   respondWith(reply: Promise<Response>): void }} WorkerEvent
 * @typedef {{ registration: ServiceWorkerRegistration, clients: { claim(): Promise<void> }, skipWaiting(): void,
 *   addEventListener(type: string, listener: (event: WorkerEvent) => void): void }} WorkerScope
 */

const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));
const ROOT = new URL(worker.registration.scope);
const CACHE = `rulings-kb:${ROOT.pathname}`; // a `Saved` and a copy for each game
const PARTS = `rulings-kb-parts:${ROOT.pathname}`; // an `Unfinished` and its parts for each game
const PATIENCE = 2000; // ms to wait for a page that the copy has too
const RESPITE = 20000; // ms after such a wait in which the copy answers at once
const SILENCE = { about: 10000, list: 300000, part: 30000 }; // ms to wait for a byte; a server makes the copy to list it
const MOST_TRIES = 3; // in a row that bring no part
const WATCH = 500; // ms for which `watch` waits before it reports

/** @type {Promise<Copy[]> | undefined} Parsed, newest first. A browser stops an idle worker, so this is only a shortcut. */
let copies;
let slowUntil = 0;
/** @type {Map<string, { save: Unfinished, ended: Promise<void>, stop: AbortController }>} By game, so that two tabs share one download. */
const running = new Map();

/** @param {string} game */
const aboutAddress = (game) => new URL(`offline/${game}.json`, ROOT);
/** @param {string} game The site has the list of parts here, and the cache has the parts joined. */
const copyAddress = (game) => new URL(`offline/${game}/copy.json`, ROOT);
/** @param {number} ms @returns {Promise<undefined>} */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// What is stored

/** @param {string} cacheName What that cache says of each game. */
async function readAll(cacheName) {
  const cache = await caches.open(cacheName);
  const keys = (await cache.keys()).filter(({ url }) => /^offline\/[^/]+\.json$/.test(url.slice(ROOT.href.length)));
  const found = await Promise.all(keys.map(async (key) => (await cache.match(key))?.json()));
  return found.filter(Boolean);
}

/** @param {string} cacheName @param {Saved | Unfinished} record */
async function write(cacheName, record) {
  await (await caches.open(cacheName)).put(aboutAddress(record.game), new Response(JSON.stringify(record)));
}

/** @returns {Promise<Saved[]>} Newest first: every copy has the pages of no one game, and the newest should answer. */
const records = async () => (await readAll(CACHE)).sort((one, other) => (other.downloaded ?? 0) - (one.downloaded ?? 0));

/** @returns {Promise<Unfinished[]>} */
const unfinished = () => readAll(PARTS);

/** @param {string} game @param {string[]} wanted Deletes the game's parts but for those at these addresses. */
async function keepOnlyParts(game, wanted) {
  const cache = await caches.open(PARTS);
  const folder = new URL("parts/", copyAddress(game)).href;
  const own = (await cache.keys()).map(({ url }) => url).filter((url) => url.startsWith(folder));
  await Promise.all(own.filter((url) => !wanted.includes(url)).map((url) => cache.delete(url)));
  return own.filter((url) => wanted.includes(url));
}

/** @param {string} game */
async function dropUnfinished(game) {
  await keepOnlyParts(game, []);
  await (await caches.open(PARTS)).delete(aboutAddress(game));
}

let turn = Promise.resolve();

/** @param {() => Promise<unknown>} change Saves begin, end and are checked one at a time, so that none undoes another. */
async function inTurn(change) {
  const changed = turn.then(change);
  turn = changed.then(() => {}, () => {});
  await changed;
}

// Downloading

// Its message is for the reader.
class Failure extends Error {
  /** @param {string} message @param {boolean} isLasting Trying again won't help, so the parts are not worth keeping. */
  constructor(message, isLasting = false) {
    super(message);
    this.isLasting = isLasting;
  }
}

/** @param {unknown} error */
function asFailure(error) {
  if (error instanceof Failure) return error;
  if (error instanceof Error && error.name === "QuotaExceededError") return new Failure("This device has no room for it.", true);
  return new Failure("The site can’t be reached. Try again with a connection.");
}

/**
 * A download may take any time, as long as bytes keep coming.
 * @param {URL | string} address @param {keyof SILENCE} kind @param {AbortSignal} [stopped]
 */
async function download(address, kind, stopped) {
  const request = new AbortController();
  const abort = () => request.abort();
  stopped?.throwIfAborted();
  stopped?.addEventListener("abort", abort);
  let timer = setTimeout(abort, SILENCE[kind]);
  try {
    // A host may go by a file's date, and call a stale version or a cached login page "not modified".
    const reply = await fetch(address, { cache: "no-store", signal: request.signal });
    const isGameGone = kind === "about" && reply.status === 404;
    if (!reply.ok || !reply.body) throw new Failure(`The site answered ${reply.status}.`, isGameGone);
    const reader = reply.body.getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      clearTimeout(timer);
      timer = setTimeout(abort, SILENCE[kind]);
    }
    return new Blob(chunks, { type: reply.headers.get("content-type") ?? "" });
  } finally {
    clearTimeout(timer);
    stopped?.removeEventListener("abort", abort);
  }
}

/** @param {Blob} file */
const jsonOf = (file) => new Response(file).json();

/** @param {string} game @param {AbortSignal} [stopped] @returns {Promise<{ name: string, version: string, refusal?: string }>} */
const about = async (game, stopped) => jsonOf(await download(aboutAddress(game), "about", stopped));

const NOT_THE_COPY = "The download was cut short, or was not the copy.";

/** @param {string} game @param {AbortSignal} stopped @returns {Promise<string[]>} The address of each part, in order. */
async function listParts(game, stopped) {
  const list = await jsonOf(await download(copyAddress(game), "list", stopped)).catch(() => null);
  if (!list?.parts) throw new Failure(NOT_THE_COPY);
  return list.parts.map((/** @type {string} */ name) => new URL(`parts/${name}.txt`, copyAddress(game)).href);
}

/**
 * A part's name ends in the hash of its bytes. So a cut download, a Wi-Fi login page or another version's part is refused.
 * @param {string} address @param {AbortSignal} stopped
 */
async function downloadPart(address, stopped) {
  const part = await download(address, "part", stopped);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await part.arrayBuffer()));
  const hash = [...digest.slice(0, 8)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!address.endsWith(`-${hash}.txt`)) throw new Failure(NOT_THE_COPY);
  await (await caches.open(PARTS)).put(address, new Response(part));
}

// Saving

/** @param {Unfinished} save @param {Partial<Unfinished>} changes */
const note = (save, changes) => write(PARTS, Object.assign(save, changes));

/** Joins them, and undoes `copies/packing.py`. @param {string[]} addresses */
async function joinParts(addresses) {
  const cache = await caches.open(PARTS);
  const parts = await Promise.all(addresses.map(async (address) => (await cache.match(address))?.blob()));
  if (!parts.every((part) => part !== undefined)) throw new Failure(NOT_THE_COPY);
  const letters = atob(await new Blob(parts).text());
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).blob();
}

/** @param {Unfinished} save @param {AbortSignal} stopped Gets the parts that are lacking, then replaces the copy in one step. */
async function tryToSave(save, stopped) {
  const { game } = save;
  const { name, version: announced, refusal } = await about(game, stopped);
  if (refusal) throw new Failure(refusal, true);
  await note(save, { name });
  const addresses = await listParts(game, stopped);
  const stored = await keepOnlyParts(game, addresses);
  await note(save, { done: stored.length, total: addresses.length });
  for (const address of addresses.filter((address) => !stored.includes(address))) {
    await downloadPart(address, stopped);
    await note(save, { done: save.done + 1, tries: 0 });
  }
  const cache = await caches.open(CACHE);
  for (const icon of [192, 512].map((size) => new URL(`static/icon-${size}.png`, ROOT))) {
    await cache.put(icon, new Response(await download(icon, "part", stopped)));
  }
  const copy = await joinParts(addresses);
  const { version } = await jsonOf(copy);
  // The game may have changed while the list was made, or a cache on the way may still hold the last version.
  const isBehind = version !== announced && version !== (await about(game, stopped)).version;
  const failure = isBehind ? "The site sent another version than it announced." : null;
  await inTurn(async () => {
    await cache.put(copyAddress(game), new Response(copy));
    await write(CACHE, { game, name, version, downloaded: Date.now(), checked: Date.now(), isBehind, failure });
    copies = undefined;
    await dropUnfinished(game);
  });
}

/**
 * Each try begins with a new list, so it follows a game that has changed. Tries are stored, so that a save which keeps
 * ending its worker stops too.
 * @param {Unfinished} save @param {AbortSignal} stopped
 */
async function keepTrying(save, stopped) {
  let failure = new Failure("The browser stopped it.");
  while (save.tries < MOST_TRIES && !failure.isLasting) {
    try {
      await note(save, { tries: save.tries + 1 });
      return await tryToSave(save, stopped);
    } catch (error) {
      if (stopped.aborted) return;
      failure = asFailure(error);
    }
  }
  if (failure.isLasting) await keepOnlyParts(save.game, []);
  await note(save, { failure: failure.message, done: failure.isLasting ? 0 : save.done });
}

/** @param {Unfinished} save */
function run(save) {
  if (running.has(save.game)) return;
  const stop = new AbortController();
  running.set(save.game, { save, stop, ended: keepTrying(save, stop.signal).finally(() => running.delete(save.game)) });
}

/** @param {string} game Begins a save, or takes up one that has stopped. One that is under way gets all its tries again. */
async function begin(game) {
  const underWay = running.get(game)?.save;
  if (underWay) {
    underWay.tries = 0;
    return;
  }
  const before = (await unfinished()).find((save) => save.game === game);
  const save = { game, name: game, done: 0, total: 0, ...before, tries: 0, failure: null };
  await write(PARTS, save);
  run(save);
}

async function beginAllThatAreDue() {
  const behind = (await records()).filter(({ isBehind }) => isBehind);
  const cutOff = (await unfinished()).filter(({ done, failure }) => done || !failure);
  for (const { game } of [...behind, ...cutOff]) await begin(game);
}

// Goes on with the saves of a worker that the browser ended.
async function resume() {
  const ours = [...running.keys()]; // first, because one may end while the cache is being read
  (await unfinished()).filter(({ game, failure }) => !failure && !ours.includes(game)).forEach(run);
}

/** @param {Saved} record What is learnt is written down before any download, so that it outlasts a lost signal. */
async function check(record) {
  try {
    const { name, version } = await about(record.game);
    if (version === record.version) {
      await write(CACHE, { ...record, name, checked: Date.now(), isBehind: false, failure: null });
      if (!running.has(record.game)) await dropUnfinished(record.game);
    } else if (version) await write(CACHE, { ...record, name, isBehind: true, failure: null });
  } catch (error) {
    // Having no signal is what a copy is for, and no failure.
    if (error instanceof Failure) await write(CACHE, { ...record, failure: error.message });
  }
}

/** @type {Record<Message["action"], (game: string) => Promise<unknown>>} */
const ACTIONS = {
  list: async () => {},
  check: () => inTurn(async () => Promise.allSettled((await records()).map(check))),
  save: (game) => inTurn(() => begin(game)),
  update: () => inTurn(beginAllThatAreDue),
  async watch() {
    await inTurn(resume);
    await Promise.race([pause(WATCH), allEnded()]);
  },
  async remove(game) {
    await turn; // which may begin a save
    running.get(game)?.stop.abort();
    await running.get(game)?.ended;
    await inTurn(async () => {
      const cache = await caches.open(CACHE);
      await cache.delete(aboutAddress(game));
      await cache.delete(copyAddress(game));
      copies = undefined;
      await dropUnfinished(game);
    });
  },
};

const allEnded = () => Promise.allSettled([...running.values()].map(({ ended }) => ended));

/** @param {WorkerEvent} event */
async function act({ data, ports }) {
  const { action, game = "" } = data;
  const failure = await ACTIONS[action](game).then(() => null, (error) => asFailure(error).message);
  // A save that ends between these two is then in both, and never in neither.
  const saves = await unfinished();
  ports[0].postMessage({ failure, unfinished: saves, records: await records() });
  await allEnded(); // a save goes on after its tab is closed, for as long as the browser allows
}

// Answering

/** @returns {Promise<Copy[]>} */
async function load() {
  const cache = await caches.open(CACHE);
  const found = await Promise.all((await records()).map(async ({ game }) => (await cache.match(copyAddress(game)))?.json()));
  return found.filter(Boolean);
}

/** @param {string} path */
async function fromCopy(path) {
  for (const { pages, aliases, lines } of await (copies ??= load())) {
    const [type, numbers] = pages[aliases[path] ?? path] ?? [];
    if (!type) continue;
    let body = numbers.map((number) => lines[number]).join("\n");
    if (type.startsWith("text/html")) {
      body = body.replaceAll("\ufdd0", ROOT.pathname.slice(0, -1)).replace(" data-copy", await copyAttributes(body));
    }
    return new Response(body, { headers: { "content-type": type, "x-saved-copy": "1" } });
  }
  return (await caches.open(CACHE)).match(new URL(path.slice(1), ROOT));
}

/** @param {string} page Tells it which versions it may show, so that it can see when they have been replaced. */
async function copyAttributes(page) {
  if (!page.startsWith("<!doctype")) return " data-copy";
  const versions = (await records()).map(({ version }) => version);
  return ` data-copy data-saved="${versions.join(" ")}"`;
}

/** @param {Request} request */
async function fromSite(request) {
  const reply = await fetch(request);
  // A static host may have dropped a file that an older page refers to, and a server never had it.
  if (reply.status >= 500 || (reply.status === 404 && request.mode !== "navigate")) throw reply;
  if (/^text\/(html|css|javascript)/.test(reply.headers.get("content-type") ?? "")) await reply.clone().blob(); // it may stall
  return reply;
}

/** @param {Request} request @param {string} path */
async function answer(request, path) {
  const early = Date.now() < slowUntil && (await fromCopy(path));
  if (early) return early;
  const asked = fromSite(request);
  try {
    const reply = await Promise.race([asked, pause(PATIENCE)]);
    const saved = !reply && (await fromCopy(path));
    if (saved) slowUntil = Date.now() + RESPITE;
    return reply || saved || (await asked);
  } catch (failure) {
    const otherwise = request.mode === "navigate" ? await fromCopy("/not-saved") : undefined;
    return (await fromCopy(path)) ?? otherwise ?? (failure instanceof Response ? failure : Response.error());
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(act(event)));
worker.addEventListener("fetch", (event) => {
  const { href, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || !href.startsWith(ROOT.href)) return;
  const path = `/${pathname.slice(ROOT.pathname.length).replace(/\/?(index\.html)?$/, "")}`;
  event.respondWith(answer(event.request, path));
});
