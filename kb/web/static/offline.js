// The buttons that save a game, and what is known of its copy. The service worker does the saving.

import { all, el, isCopy, root } from "./dom.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const { game: pageGame, saved: savedVersions } = document.documentElement.dataset;
const isFromSavedCopy = savedVersions !== undefined;
let shownVersions = savedVersions?.split(" "); // those that were current when this page was made

function ago(time) {
  const seconds = (Date.now() - time) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit) : "just now";
}

// Resolves to `{ records, failure }`, with a record for each saved game.
async function tell(message) {
  const { port1, port2 } = new MessageChannel();
  (await navigator.serviceWorker.ready).active.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve({ records: [], ...data })));
}

const outcome = ({ failure }) => (failure ? `The update failed. ${failure}` : "The new version has not been saved yet.");

function state(record) {
  if (record.isBehind) return `The site has a newer version. ${outcome(record)}`;
  return record.failure ? outcome(record) : `Up to date as of ${ago(record.checked)}.`;
}

function showRows(records) {
  for (const row of all("[data-save]:not([aria-busy])")) {
    const [save, status, remove] = row.children;
    const record = records.find(({ game }) => game === row.dataset.save);
    [row.hidden, save.hidden, remove.hidden] = [false, Boolean(record), !record];
    status.textContent = record ? `Saved for offline. ${state(record)}` : "";
  }
}

function banner(className, text, label, onclick) {
  const button = label && el("button", { type: "button", onclick }, label);
  return el("p", { className: `copy-state ${className}` }, el("span", { role: "status" }, text), button);
}

function* banners(records) {
  // A page of no one game may show any of them.
  const own = records.filter(({ game }) => !pageGame || game === pageGame);
  if (shownVersions && own.some(({ version }) => !shownVersions.includes(version))) {
    yield banner("is-replaced", "A newer version is saved. This page may be out of date.", "Reload", () => location.reload());
    return;
  }
  // A page that the site has just sent is current, so there only a failure matters.
  const troubled = own.filter(({ isBehind, failure }) => failure || (isBehind && isFromSavedCopy));
  for (const record of troubled) {
    const age = record.isBehind ? "is out of date" : `was last checked ${ago(record.checked)}`;
    const text = `Your copy of ${record.name ?? record.game} ${age}. ${outcome(record)}`;
    yield banner("is-behind", text, record.failure ? "Try again" : "Update", refresh);
  }
  if (isFromSavedCopy && own.length && !troubled.length) {
    const oldest = Math.min(...own.map(({ checked }) => checked));
    yield banner("is-offline", `Offline. Your copy was up to date ${ago(oldest)}.`);
  }
}

function show({ records }) {
  showRows(records);
  const [before, now] = [all(".copy-state"), [...banners(records)]];
  const words = (elements) => elements.map(({ textContent }) => textContent).join();
  if (words(before) === words(now)) return; // a button keeps its focus
  before.forEach((old) => old.remove());
  document.querySelector(".banners").append(...now);
}

async function refresh() {
  show(await tell({ action: "check" }));
  const told = await tell({ action: "update" });
  show(told);
  shownVersions ??= told.records.map(({ version }) => version);
}

async function press(row, action) {
  if (row.ariaBusy) return;
  const [save, status, remove] = row.children;
  if (action === "remove" && !confirm(`${remove.textContent.trim()} from this device? You will need a connection to save it again.`)) return;
  row.ariaBusy = true;
  status.textContent = action === "save" ? "Saving. A large game takes up to a minute…" : "";
  navigator.storage?.persist?.();
  const told = await navigator.serviceWorker.register(new URL("service-worker.js", root)).then(
    () => tell({ action, game: row.dataset.save }),
    () => ({ records: [], failure: "The site can’t be reached." }),
  );
  row.ariaBusy = null;
  shownVersions = told.records.map(({ version }) => version);
  show(told);
  if (told.failure) status.textContent = `Not saved. ${told.failure}`;
  (save.hidden ? remove : save).focus({ preventScroll: true });
}

export async function offline() {
  addEventListener("beforeinstallprompt", (offer) => all("[data-install]").forEach((button) => Object.assign(button, { hidden: false, onclick: () => offer.prompt() })));
  if (!navigator.serviceWorker) return;
  all("[data-cannot-save]").forEach((notice) => (notice.hidden = true));
  for (const row of all("[data-save]")) {
    row.firstElementChild.addEventListener("click", () => press(row, "save"));
    row.lastElementChild.addEventListener("click", () => press(row, "remove"));
  }
  // Someone who only follows a link gets no service worker.
  if ((await navigator.serviceWorker.getRegistration(root))?.scope !== root.href) return show({ records: [] });
  const held = await tell({ action: "list" });
  // A static host's page may have come from the browser's cache, and be as old as the copy.
  if (isCopy) shownVersions ??= held.records.map(({ version }) => version);
  show(held);
  addEventListener("online", refresh);
  // An installed app is left open for days, and is only ever brought to the front.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  await refresh();
}
