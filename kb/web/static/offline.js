// Show the buttons that save a game, a save's progress, and whether a copy is up to date. `worker/` does the saving.

import { all, el, isCopy, root } from "./dom.js";

/** @import { Message, Report } from "./worker/saving.js" */
/** @import { Saved, Unfinished } from "./worker/storage.js" */

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const GIVE_UP_AFTER = 60000; // ms without a reply from the worker
const { game: pageGame, saved: savedVersions } = document.documentElement.dataset;
const isFromSavedCopy = savedVersions !== undefined;
let shownVersions = savedVersions?.split(" "); // the saved versions when this page was loaded
/** @type {Report} The worker's last reply. */
let state = { records: [], unfinished: [] };
/** @type {Set<string>} The games that are being saved and had no copy when this page was loaded. */
const firstSaves = new Set();

// What is shown

/** @param {number} time */
function ago(time) {
  const seconds = (Date.now() - time) / 1000;
  const unit = UNITS.find(([, size]) => seconds >= size);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

/** @param {string} game */
const recordOf = (game) => state.records.find((record) => record.game === game);
/** @param {string} game */
const saveOf = (game) => state.unfinished.find((save) => save.game === game);
/** @param {Unfinished | undefined} save */
const isRunning = (save) => Boolean(save && !save.failure);
/** @param {Saved} record */
const failureOf = ({ game, failure }) => (saveOf(game) ?? { failure }).failure;

/** @param {Saved} record */
function updateText(record) {
  if (isRunning(saveOf(record.game))) return "Saving the new version…";
  return failureOf(record) ? `The update failed. ${failureOf(record)}` : "The new version has not been saved yet.";
}

/** @param {Saved} record */
function savedText(record) {
  if (record.isBehind) return `The site has a newer version. ${updateText(record)}`;
  return failureOf(record) ? updateText(record) : `Up to date as of ${ago(record.checked)}.`;
}

/** @param {Unfinished} save */
function unfinishedText({ done, total, failure }) {
  if (!failure) return total ? "Saving…" : "Saving. The site is preparing the copy, which can take a few minutes…";
  return done ? `Not saved yet: it stopped at ${Math.floor((100 * done) / total)}%. ${failure}` : `Not saved. ${failure}`;
}

/** @param {Node | null} node @param {string} text Written only if it differs, because a screen reader announces every write. */
function setText(node, text) {
  if (node && node.textContent !== text) node.textContent = text;
}

/** @param {Element} status @param {string} text @param {Unfinished | undefined} save While this runs, a progress bar is shown. */
function showStatus(status, text, save) {
  if (!status.firstChild) status.append("");
  setText(status.firstChild, text);
  if (!text) status.replaceChildren();
  const before = status.querySelector("progress");
  if (!save || save.failure) return before?.remove();
  const bar = before ?? status.appendChild(document.createElement("progress"));
  bar.setAttribute("aria-label", `Saving ${save.name}`);
  bar.setAttribute("aria-live", "off");
  if (save.total) Object.assign(bar, { max: save.total, value: save.done });
}

/** @param {HTMLElement} row */
function showRow(row) {
  const [start, status, remove] = /** @type {HTMLElement[]} */ ([...row.children]);
  const game = row.dataset.save ?? "";
  const [record, save] = [recordOf(game), saveOf(game)];
  const hadFocus = row.contains(document.activeElement);
  row.hidden = false;
  start.hidden = Boolean(record) || isRunning(save);
  remove.hidden = !record && !save;
  setText(start.firstChild, save?.done ? "Continue saving" : "Save");
  setText(remove.firstChild, record ? "Remove" : "Cancel");
  if (record) showStatus(status, `Saved for offline. ${savedText(record)}`, save);
  else showStatus(status, save ? unfinishedText(save) : "", save);
  const [hidden, other] = start.hidden ? [start, remove] : [remove, start];
  if (hadFocus && hidden.hidden) other.focus({ preventScroll: true });
}

/** @typedef {{ kind: string, text: string, label?: string, onclick?: () => void, save?: Unfinished }} Banner */

/** @returns {Generator<Banner>} */
function* banners() {
  // A game's page tells only of that game's copy. Any other page tells of all copies.
  const isRelevant = (/** @type {{ game: string }} */ { game }) => !pageGame || game === pageGame;
  const records = state.records.filter(isRelevant);
  if (records.some(({ version }) => shownVersions && !shownVersions.includes(version))) {
    const text = "A newer version is saved. This page may be out of date.";
    yield { kind: "is-replaced", text, label: "Reload", onclick: () => location.reload() };
    return;
  }
  // A page that the site has just sent is current, so there only a failure matters.
  const troubled = records.filter((record) => failureOf(record) || (record.isBehind && isFromSavedCopy));
  for (const record of troubled) {
    const age = record.isBehind ? "is out of date" : `was last checked ${ago(record.checked)}`;
    const text = `Your copy of ${record.name ?? record.game} ${age}. ${updateText(record)}`;
    const save = saveOf(record.game);
    const label = failureOf(record) ? "Try again" : "Update";
    yield { kind: "is-behind", text, save, label: isRunning(save) ? undefined : label, onclick: refresh };
  }
  // Show unfinished saves on other pages too, or someone who pressed Save and moved on would think the game is saved.
  const inRows = all("[data-save]").map((row) => row.dataset.save);
  for (const save of state.unfinished.filter(isRelevant)) {
    if (recordOf(save.game) || inRows.includes(save.game)) continue;
    const text = `${save.name}: ${unfinishedText(save)}`;
    if (isRunning(save)) yield { kind: "is-saving", text, save };
    else if (save.done) yield { kind: "is-behind", text, label: "Continue", onclick: () => startSaving(save.game) };
    else yield { kind: "is-behind", text, label: "Dismiss", onclick: () => remove(save.game) };
  }
  if (isFromSavedCopy && records.length && !troubled.length) {
    const oldest = Math.min(...records.map(({ checked }) => checked));
    yield { kind: "is-offline", text: `Offline. Your copy was up to date ${ago(oldest)}.` };
  }
}

function showBanners() {
  const now = [...banners()];
  const words = all(".copy-state").map(({ textContent }) => textContent);
  // Unchanged banners are left in place, so that a button keeps its focus.
  if (words.join() !== now.map(({ text, label = "" }) => text + label).join()) {
    all(".copy-state").forEach((old) => old.remove());
    for (const { kind, label, onclick } of now) {
      const button = label && el("button", { type: "button", onclick }, label);
      document.querySelector(".banners")?.append(el("p", { className: `copy-state ${kind}` }, el("span", { role: "status" }), button));
    }
  }
  all(".copy-state > span").forEach((status, at) => showStatus(status, now[at].text, now[at].save));
}

/** @param {Report} report */
function show(report) {
  state = report;
  // A game's first copy is no reason to reload the page.
  const first = state.records.filter(({ game }) => firstSaves.delete(game));
  shownVersions?.push(...first.map(({ version }) => version));
  all("[data-save]").forEach(showRow);
  showBanners();
}

// Talking to the service worker

/** @template T @param {number} ms @param {Promise<T>} promise @returns {Promise<T | undefined>} */
const within = (ms, promise) => Promise.race([promise, new Promise((resolve) => setTimeout(resolve, ms))]);

const hasWorker = async () => (await navigator.serviceWorker.getRegistration(root))?.scope === root.href;

/** @param {Message} message @returns {Promise<Report>} */
async function send(message) {
  const { port1, port2 } = new MessageChannel();
  (await navigator.serviceWorker.ready).active?.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve({ records: [], unfinished: [], ...data })));
}

/**
 * Sends a message and shows the answer. A worker that the browser has ended never answers, so the message is sent again.
 * @param {Message} message
 */
async function ask(message) {
  const timeout = message.action === "watch" ? 5000 : 20000;
  for (let waited = 0; waited < GIVE_UP_AFTER; waited += timeout) {
    const report = await within(timeout, send(message));
    if (!report) continue;
    if (report.failure) showFailure(report.failure, message.game);
    else show(report);
    return;
  }
  showFailure("The browser stopped it.", message.game);
}

/**
 * Shows that this game's save has failed. With no game, every save has.
 * @param {string} failure @param {string} [game]
 */
function showFailure(failure, game) {
  const hasFailed = (/** @type {Unfinished} */ save) => !game || save.game === game;
  show({ ...state, unfinished: state.unfinished.map((save) => (hasFailed(save) ? { ...save, failure } : save)) });
}

let isWatching = false;

// Shows the progress of saves until they have ended. The messages also keep the worker alive.
async function watch() {
  if (isWatching) return;
  isWatching = true;
  while (state.unfinished.some(isRunning)) await ask({ action: "watch" });
  isWatching = false;
  shownVersions ??= state.records.map(({ version }) => version);
}

async function refresh() {
  await ask({ action: "check" });
  await ask({ action: "update" });
  await watch();
}

/** @param {string} game */
async function startSaving(game) {
  firstSaves.add(game);
  const save = { game, name: game, done: 0, total: 0, tries: 0, ...saveOf(game), failure: null };
  show({ ...state, unfinished: [...state.unfinished.filter((other) => other.game !== game), save] });
  navigator.storage?.persist?.();
  const registering = navigator.serviceWorker.register(new URL("service-worker.js", root)).catch(() => null);
  if (!(await within(GIVE_UP_AFTER, registering))) return showFailure("The site can’t be reached.", game);
  if (!firstSaves.has(game)) return; // it was cancelled meanwhile
  refreshOnReturn();
  await ask({ action: "save", game });
  await watch();
}

/** @param {string} game The game whose copy is removed, or whose save is cancelled. */
async function remove(game) {
  const record = recordOf(game);
  if (record && !confirm(`Remove ${record.name} from this device? You will need a connection to save it again.`)) return;
  firstSaves.delete(game);
  show({ ...state, unfinished: state.unfinished.filter((save) => save.game !== game) });
  if (await hasWorker()) await ask({ action: "remove", game });
}

const refreshIfVisible = () => document.hidden || refresh();

// Checks for updates when the signal or the reader returns. It is safe to call twice.
function refreshOnReturn() {
  addEventListener("online", refresh);
  // An installed app stays open for days without loading a page.
  document.addEventListener("visibilitychange", refreshIfVisible);
}

export async function offline() {
  addEventListener("beforeinstallprompt", (offer) => {
    const onclick = () => /** @type {Event & { prompt(): void }} */ (offer).prompt();
    all("[data-install]").forEach((button) => Object.assign(button, { hidden: false, onclick }));
  });
  if (!navigator.serviceWorker) return;
  all("[data-cannot-save]").forEach((notice) => (notice.hidden = true));
  for (const row of all("[data-save]")) {
    row.firstElementChild.addEventListener("click", () => startSaving(row.dataset.save));
    row.lastElementChild.addEventListener("click", () => remove(row.dataset.save));
  }
  // The worker is registered only by Save, so someone who just follows a link gets none.
  if (!(await hasWorker())) return show(state);
  // Check again when an upgrade brings a new worker, which may succeed where the old one failed.
  navigator.serviceWorker.addEventListener("controllerchange", refresh);
  await ask({ action: "list" });
  // A static host's page may have come from the browser's cache, and be as old as the copy.
  if (isCopy) shownVersions ??= state.records.map(({ version }) => version);
  state.unfinished.filter(({ game }) => !recordOf(game)).forEach(({ game }) => firstSaves.add(game));
  refreshOnReturn();
  await refresh();
}
