// Let a judge record a call with no signal, and say when a judges' page is out of date. The forms also work without this.

import { all, isCopy, keep, recall, root } from "./dom.js";
import { fetchJson, send, showUnsent, storeCall, unsent } from "./unsent-calls.js";

const INTERVAL = 5000; // ms between tries to send, and between checks for new calls
const KEPT = "No signal. The call is kept on this phone, and is sent when a page of this site is open with signal.";
/** @type {Record<string, string>} */
const RECORDED = {
  waiting: "Recorded. The other judges can find it now, and players once it is approved.",
  approved: "Recorded. Judges and players can find it now.",
  withdrawn: "This call was recorded before, and has been withdrawn.",
};

/** @param {HTMLFormElement} form @param {string} name */
const field = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {string} text */
function showStatus(text) {
  const status = document.querySelector("form[data-record] [role=status]");
  if (status) status.textContent = text;
}

let queue = Promise.resolve();

/**
 * Sends the stored calls in order, until the site can't be reached.
 * @param {boolean} retryRefused True once for each page, because the judge may have been invited again since the refusal.
 */
function sendAll(retryRefused) {
  queue = queue.then(async () => {
    for (const call of unsent().filter(({ refusal }) => retryRefused || !refusal)) {
      const { status, refusal } = await send(call);
      showStatus(status ? RECORDED[status] : refusal ? `Not recorded. ${refusal}` : KEPT);
      if (!status && !refusal) break;
    }
    showUnsent();
  });
  return queue;
}

/** @param {HTMLFormElement} form Its calls are stored on the phone first, and sent from there. */
function recordThroughStorage(form) {
  field(form, "round").value ||= recall("round", "");
  form.addEventListener("submit", (event) => {
    const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    // If storage is full or forbidden, the browser posts the form itself.
    if (!storeCall(form.dataset.calls ?? "", fields)) return;
    event.preventDefault();
    keep("round", fields.round);
    for (const name of ["question", "answer", "table", "asked"]) field(form, name).value = "";
    field(form, "overrides").checked = false;
    showStatus("Sending…");
    sendAll(false);
  });
}

/**
 * Delays each submit of a form until `maySend` has finished, and cancels it if that gives false.
 * @param {HTMLFormElement} form @param {() => Promise<boolean>} maySend
 */
function beforeSending(form, maySend) {
  let isAgreed = false;
  form.addEventListener("submit", async (event) => {
    if (isAgreed) return;
    event.preventDefault();
    if (!(await maySend())) return;
    // A form can't be submitted again while its own event is still being handled.
    await new Promise((resolve) => setTimeout(resolve));
    isAgreed = true;
    form.requestSubmit(event.submitter);
    isAgreed = false;
  });
}

/**
 * Fetches a new CSRF token before each submit, because the page's own is invalid once the site has been restarted.
 * @param {HTMLFormElement} form
 */
function renewToken(form) {
  beforeSending(form, async () => {
    const { csrftoken } = await fetchJson(form.dataset.calls ?? "");
    if (csrftoken) field(form, "csrftoken").value = csrftoken;
    return true;
  });
}

/** @param {HTMLElement} notice It is shown once the event has calls or questions that are newer than this page. */
async function checkForNewCalls(notice) {
  if (!notice.hidden || document.hidden) return;
  const { state } = await fetchJson(notice.dataset.calls ?? "");
  notice.hidden = !state || state === notice.dataset.state;
}

// A saved copy has no form for recording a call. So store the form that the site last sent, and add it to a copy's pages.
function carryFormIntoCopies() {
  const sent = document.querySelector("details.recording");
  const isRuling = document.body.id === "show";
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const pageTakesForm = isRuling || (document.body.dataset.page === "search" && query);
  if (!isCopy && (sent || pageTakesForm)) keep("call-form", sent?.outerHTML ?? "");
  if (!isCopy || !pageTakesForm) return;
  const kept = new DOMParser().parseFromString(recall("call-form", ""), "text/html").querySelector("details");
  const form = kept?.querySelector("form");
  if (!kept || !form || !document.querySelector(`[data-at="${kept.dataset.event}"]:not([hidden])`)) return;
  const ruling = /** @type {HTMLElement | null} */ (isRuling ? document.querySelector("[data-star]") : null);
  field(form, "question").value = field(form, "asked").value = ruling ? "" : query;
  field(form, "ruling").value = ruling?.dataset.star ?? "";
  field(form, "overrides").closest("label")?.toggleAttribute("hidden", !ruling);
  if (ruling) ruling.parentElement?.after(kept);
  else document.querySelector("main")?.prepend(kept);
}

/**
 * Whether this browser has a saved copy of the event's game.
 * @param {HTMLFormElement} form
 */
async function isSaved(form) {
  const game = form.closest("details")?.dataset.event?.split("/")[0];
  // A service worker is no proof: it stays after a game is removed, and is there before a save is complete.
  return Boolean(navigator.serviceWorker?.controller && (await caches.match(new URL(`offline/${game}/copy.json`, root))));
}

/**
 * Cancels a search when there is neither a site nor a saved copy to answer it, and opens the form for a call instead.
 * Otherwise the browser's error page would replace the form.
 * @param {HTMLFormElement} form
 */
function stayWhileOutOfReach(form) {
  const box = /** @type {HTMLFormElement} */ (document.querySelector("form.search"));
  beforeSending(box, async () => {
    // The phone may be on the Wi-Fi while the site is down, so ask the site itself.
    if ((await isSaved(form)) || (await fetchJson(new URL("health", root).href)).status) return true;
    field(form, "question").value = field(form, "asked").value = field(box, "q").value;
    // The question is a new one, and not about the ruling on this page.
    field(form, "ruling").value = "";
    field(form, "overrides").closest("label")?.setAttribute("hidden", "");
    form.closest("details")?.setAttribute("open", "");
    field(form, "answer").focus();
    showStatus("The site can’t be reached, so nothing was searched. You can still record a call.");
    return false;
  });
}

export function calls() {
  carryFormIntoCopies();
  all("form[data-record]").forEach(recordThroughStorage);
  all("form[data-record]").forEach(stayWhileOutOfReach);
  all("form[data-calls]:not([data-record])").forEach(renewToken);
  const repeat = async () => {
    await Promise.all([sendAll(false), ...all("[data-state]").map(checkForNewCalls)]);
    setTimeout(repeat, INTERVAL);
  };
  showUnsent();
  sendAll(true).then(() => setTimeout(repeat, INTERVAL));
  addEventListener("online", () => sendAll(false));
}
