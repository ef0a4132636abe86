// Save, update and remove games, as a page asks in its messages.
//
// A browser may stop a worker at any time: Firefox does so a minute after the last message. So a save stores each part
// as it arrives, and the page keeps sending `watch`, which keeps the worker alive or makes a new one resume the save.

import { Failure, asFailure, download, downloadPart, fetchAbout, joinParts, jsonOf, listParts } from "./downloading.js";
import { COPIES, PARTS, ROOT, deleteCopy, dropUnfinished, keepOnlyParts, storeCopy } from "./storage.js";
import { savedGames, unfinishedSaves, writeRecord } from "./storage.js";

/** @import { Saved, Unfinished } from "./storage.js" */
/** @typedef {{ action: "list" | "check" | "update" | "watch" | "save" | "remove", game?: string }} Message */
/** @typedef {{ records: Saved[], unfinished: Unfinished[], failure?: string | null }} Report The reply to every message. */

const MOST_TRIES = 3; // tries in a row in which no part arrives
const WATCH_INTERVAL = 500; // ms that `watch` waits before it replies

/** @type {Map<string, { save: Unfinished, ended: Promise<void>, stop: AbortController }>} By game, so that two tabs share one download. */
const running = new Map();
const allEnded = () => Promise.allSettled([...running.values()].map(({ ended }) => ended));

let queue = Promise.resolve();

/**
 * Runs a change after those that are already queued, so that starting, finishing and checking saves never overlap.
 * @param {() => Promise<unknown>} change
 */
async function enqueue(change) {
  const changed = queue.then(change);
  queue = changed.then(() => {}, () => {});
  await changed;
}

/** @param {Unfinished} save @param {Partial<Unfinished>} changes */
const recordProgress = (save, changes) => writeRecord(PARTS, Object.assign(save, changes));

/**
 * Downloads the parts that are missing, and then replaces the saved copy in one step.
 * @param {Unfinished} save @param {AbortSignal} cancelled
 */
async function tryToSave(save, cancelled) {
  const { game } = save;
  const { name, version: announced, refusal } = await fetchAbout(game, cancelled);
  if (refusal) throw new Failure(refusal, true);
  await recordProgress(save, { name });
  const addresses = await listParts(game, cancelled);
  const stored = await keepOnlyParts(game, addresses);
  await recordProgress(save, { done: stored.length, total: addresses.length });
  for (const address of addresses.filter((address) => !stored.includes(address))) {
    await downloadPart(address, cancelled);
    await recordProgress(save, { done: save.done + 1, tries: 0 });
  }
  const cache = await caches.open(COPIES);
  for (const icon of [192, 512].map((size) => new URL(`static/icon-${size}.png`, ROOT))) {
    await cache.put(icon, new Response(await download(icon, "part", cancelled)));
  }
  const copy = await joinParts(addresses);
  const { version } = await jsonOf(copy);
  // If the versions differ, ask again. Either the game changed meanwhile, or a proxy has sent an old copy.
  const isBehind = version !== announced && version !== (await fetchAbout(game, cancelled)).version;
  const failure = isBehind ? "The site sent another version than it announced." : null;
  await enqueue(() => storeCopy({ game, name, version, downloaded: Date.now(), checked: Date.now(), isBehind, failure }, copy));
}

/**
 * Retries a save, and records why if it fails. Each try lists the parts again, in case the game has changed.
 * The count of tries is stored, so that a save that keeps crashing its worker also gives up.
 * @param {Unfinished} save @param {AbortSignal} cancelled
 */
async function keepTrying(save, cancelled) {
  let failure = new Failure("The browser stopped it.");
  while (save.tries < MOST_TRIES && !failure.isPermanent) {
    try {
      await recordProgress(save, { tries: save.tries + 1 });
      return await tryToSave(save, cancelled);
    } catch (error) {
      if (cancelled.aborted) return;
      failure = asFailure(error);
    }
  }
  if (failure.isPermanent) await keepOnlyParts(save.game, []);
  await recordProgress(save, { failure: failure.message, done: failure.isPermanent ? 0 : save.done });
}

/** @param {Unfinished} save */
function runInBackground(save) {
  if (running.has(save.game)) return;
  const stop = new AbortController();
  running.set(save.game, { save, stop, ended: keepTrying(save, stop.signal).finally(() => running.delete(save.game)) });
}

/**
 * Starts a save, or continues one that has stopped. A save that is already running only gets its tries back.
 * @param {string} game
 */
async function startSave(game) {
  const underWay = running.get(game)?.save;
  if (underWay) {
    underWay.tries = 0;
    return;
  }
  const before = (await unfinishedSaves()).find((save) => save.game === game);
  const save = { game, name: game, done: 0, total: 0, ...before, tries: 0, failure: null };
  await writeRecord(PARTS, save);
  runInBackground(save);
}

/** Starts a save for each copy that is out of date, and continues the saves that were cut off. */
async function startUpdates() {
  const behind = (await savedGames()).filter(({ isBehind }) => isBehind);
  const cutOff = (await unfinishedSaves()).filter(({ done, failure }) => done || !failure);
  for (const { game } of [...behind, ...cutOff]) await startSave(game);
}

/** Resumes the saves of an earlier worker that the browser stopped. */
async function resumeSaves() {
  const ours = [...running.keys()]; // listed first, because a save may end while the cache is being read
  (await unfinishedSaves()).filter(({ game, failure }) => !failure && !ours.includes(game)).forEach(runInBackground);
}

/**
 * Asks the site whether a copy is out of date. The answer is stored at once, in case the signal is lost before the update.
 * @param {Saved} record
 */
async function checkVersion(record) {
  try {
    const { name, version } = await fetchAbout(record.game);
    if (version === record.version) {
      await writeRecord(COPIES, { ...record, name, checked: Date.now(), isBehind: false, failure: null });
      if (!running.has(record.game)) await dropUnfinished(record.game);
    } else if (version) await writeRecord(COPIES, { ...record, name, isBehind: true, failure: null });
  } catch (error) {
    // Record only an error that the site sent. Having no signal is normal for a saved copy.
    if (error instanceof Failure) await writeRecord(COPIES, { ...record, failure: error.message });
  }
}

/** @type {Record<Message["action"], (game: string) => Promise<unknown>>} */
const ACTIONS = {
  list: async () => {},
  check: () => enqueue(async () => Promise.allSettled((await savedGames()).map(checkVersion))),
  save: (game) => enqueue(() => startSave(game)),
  update: () => enqueue(startUpdates),
  async watch() {
    await enqueue(resumeSaves);
    await Promise.race([allEnded(), new Promise((resolve) => setTimeout(resolve, WATCH_INTERVAL))]);
  },
  async remove(game) {
    await queue; // a queued change may start a save of this game
    running.get(game)?.stop.abort();
    await running.get(game)?.ended;
    await enqueue(() => deleteCopy(game));
  },
};

/** @param {MessageEvent<Message>} event */
export async function handleMessage({ data, ports }) {
  const { action, game = "" } = data;
  const failure = await ACTIONS[action](game).then(() => null, (error) => asFailure(error).message);
  // Read the unfinished saves first. A save that ends between the two reads is then in both lists, and not in neither.
  const unfinished = await unfinishedSaves();
  ports[0].postMessage({ failure, unfinished, records: await savedGames() });
  await allEnded(); // a save goes on after its tab is closed, for as long as the browser allows
}
