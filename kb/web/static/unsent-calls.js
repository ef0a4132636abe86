// Store a judge's calls on the phone until the site confirms them. Each has a random key, so sending one twice is safe.

import { el, keep, recall } from "./dom.js";

/** @typedef {{ address: string, fields: Record<string, string>, made: number, refusal?: string }} Unsent */
/** @typedef {{ status?: string, refusal?: string }} Outcome Empty if the site was not reached. */

const TIMEOUT = 8000; // ms

/** @returns {Unsent[]} */
export const unsent = () => recall("unsent-calls", []);

/**
 * Replaces or deletes the stored call with this key. Storage is read again, since another tab may have added to it.
 * @param {string} key @param {Unsent[]} replacements
 */
function replace(key, ...replacements) {
  keep("unsent-calls", unsent().flatMap((call) => (call.fields.key === key ? replacements : [call])));
}

/** @param {string} address @param {Record<string, string>} fields @returns {Unsent | null} Null if there is no room. */
export function storeCall(address, fields) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const call = { address, fields: { ...fields, key }, made: Date.now() };
  return keep("unsent-calls", [...unsent(), call]) ? call : null;
}

/**
 * The site's JSON reply, or its refusal. A Wi-Fi login page, a busy site and no signal all give an empty object.
 * @param {string} address @param {RequestInit} [options]
 * @returns {Promise<{ csrftoken?: string, state?: string, status?: string, refusal?: string }>}
 */
export async function fetchJson(address, options = {}) {
  try {
    const reply = await fetch(address, { ...options, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT) });
    const body = await reply.json();
    if (reply.ok) return body;
    return [400, 403, 404].includes(reply.status) ? { refusal: body.error } : {};
  } catch {
    return {};
  }
}

/** @param {Unsent} call @returns {Promise<Outcome>} */
export async function send(call) {
  // Fetch a new CSRF token: the page's own is invalid once the site has been restarted.
  const { csrftoken, refusal } = await fetchJson(call.address);
  /** @type {Outcome} */
  let outcome = { refusal };
  if (csrftoken) {
    const age = String(Math.max(0, Math.round((Date.now() - call.made) / 1000)));
    outcome = await fetchJson(call.address, { method: "POST", body: new URLSearchParams({ ...call.fields, age, csrftoken }) });
  }
  if (outcome.status) replace(call.fields.key);
  else if (outcome.refusal) replace(call.fields.key, { ...call, refusal: outcome.refusal });
  return outcome;
}

/** @param {Unsent} call */
function row({ fields, refusal }) {
  const discard = el("button", { type: "button" }, "Discard");
  discard.addEventListener("click", () => {
    if (!confirm(`Discard this call? It is nowhere else.\n\n${fields.answer}`)) return;
    replace(fields.key);
    showUnsent();
  });
  const words = el("span", {}, el("b", {}, fields.question), ` ${fields.answer} `, refusal && el("i", {}, `Refused: ${refusal}`));
  return el("p", {}, words, discard);
}

let shown = "[]";

export function showUnsent() {
  const calls = unsent();
  if (JSON.stringify(calls) === shown) return;
  shown = JSON.stringify(calls);
  document.querySelector(".unsent")?.remove();
  if (!calls.length) return;
  const count = calls.length === 1 ? "1 call is" : `${calls.length} calls are`;
  const isRefused = calls.some(({ refusal }) => refusal);
  const summary = el("summary", {}, `${count} kept on this phone, ${isRefused ? "and the site did not take all" : "to be sent when there is signal"}`);
  document.querySelector(".banners")?.append(el("details", { className: "unsent", open: isRefused }, summary, ...calls.map(row)));
}
