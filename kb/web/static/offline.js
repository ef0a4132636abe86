// The buttons that save a game, and how old its copy is. The service worker does the saving.

import { all, el, root } from "./dom.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

function ago(time) {
  const seconds = (Date.now() - time) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit) : "just now";
}

// Resolves to `{ saved, failure }`, where `saved` has when each saved game was last known to be up to date.
async function tell(message) {
  const { port1, port2 } = new MessageChannel();
  (await navigator.serviceWorker.ready).active.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

function show({ saved }) {
  for (const row of all("[data-save]:not([aria-busy])")) {
    const [save, status, remove] = row.children;
    const checked = saved[row.dataset.save];
    [row.hidden, save.hidden, remove.hidden] = [false, Boolean(checked), !checked];
    status.textContent = checked ? `Saved for offline. Up to date as of ${ago(checked)}.` : "";
  }
}

async function press(row, action) {
  if (row.ariaBusy) return;
  const [save, status, remove] = row.children;
  row.ariaBusy = true;
  status.textContent = action === "save" ? "Saving. A large game takes up to a minute…" : "";
  navigator.storage?.persist?.();
  const told = await navigator.serviceWorker.register(new URL("service-worker.js", root)).then(
    () => tell({ action, game: row.dataset.save }),
    () => ({ saved: {}, failure: "The site can’t be reached." }),
  );
  row.ariaBusy = null;
  show(told);
  if (told.failure) status.textContent = `Not saved. ${told.failure}`;
  (save.hidden ? remove : save).focus({ preventScroll: true });
}

export async function offline() {
  const { saved } = document.documentElement.dataset;
  if (saved) document.querySelector(".banners").append(el("p", { className: "is-offline" }, `Offline. Your copy was up to date ${ago(saved)}.`));
  addEventListener("beforeinstallprompt", (offer) => all("[data-install]").forEach((button) => Object.assign(button, { hidden: false, onclick: () => offer.prompt() })));
  if (!navigator.serviceWorker) return;
  all("[data-cannot-save]").forEach((notice) => (notice.hidden = true));
  for (const row of all("[data-save]")) {
    row.firstElementChild.addEventListener("click", () => press(row, "save"));
    row.lastElementChild.addEventListener("click", () => press(row, "remove"));
  }
  // Someone who only follows a link gets no service worker.
  if ((await navigator.serviceWorker.getRegistration(root))?.scope !== root.href) return show({ saved: {} });
  const update = async () => show(await tell({ action: "update" }));
  show(await tell({ action: "list" }));
  addEventListener("online", update);
  await update();
}
