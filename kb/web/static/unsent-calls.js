// A call is kept on the phone until the site says that it has it. The site knows a call that is sent twice.

import { el, keep, recall } from "./dom.js";

/** @typedef {{ address: string, fields: Record<string, string>, made: number, refusal?: string }} Unsent */
/** @typedef {{ status?: string, refusal?: string }} Outcome Empty if the site was not reached. */

const PATIENCE = 8000; // ms

/** @returns {Unsent[]} */
export const unsent = () => recall("unsent-calls", []);

/** @param {string} key @param {Unsent[]} replacements Storage is read afresh, since another tab may have added to it. */
function replace(key, ...replacements) {
  keep("unsent-calls", unsent().flatMap((call) => (call.fields.key === key ? replacements : [call])));
}

/** @param {string} address @param {Record<string, string>} fields @returns {Unsent | null} Null if there is no room. */
export function hold(address, fields) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const call = { address, fields: { ...fields, key }, made: Date.now() };
  return keep("unsent-calls", [...unsent(), call]) ? call : null;
}

/**
 * A Wi-Fi login page, a busy site and no signal all give nothing.
 * @param {string} address @param {RequestInit} [options]
 * @returns {Promise<{ csrftoken?: string, state?: string, status?: string, refusal?: string }>}
 */
export async function ask(address, options = {}) {
  try {
    const reply = await fetch(address, { ...options, cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
    const said = await reply.json();
    if (reply.ok) return said;
    return [400, 403, 404].includes(reply.status) ? { refusal: said.error } : {};
  } catch {
    return {};
  }
}

/** @param {Unsent} call @returns {Promise<Outcome>} */
export async function send(call) {
  // The page's own token is no good once the site has been restarted.
  const { csrftoken, refusal } = await ask(call.address);
  /** @type {Outcome} */
  let outcome = { refusal };
  if (csrftoken) {
    const age = String(Math.max(0, Math.round((Date.now() - call.made) / 1000)));
    outcome = await ask(call.address, { method: "POST", body: new URLSearchParams({ ...call.fields, age, csrftoken }) });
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
  const held = unsent();
  if (JSON.stringify(held) === shown) return;
  shown = JSON.stringify(held);
  document.querySelector(".unsent")?.remove();
  if (!held.length) return;
  const count = held.length === 1 ? "1 call is" : `${held.length} calls are`;
  const isRefused = held.some(({ refusal }) => refusal);
  const summary = el("summary", {}, `${count} kept on this phone, ${isRefused ? "and the site did not take all" : "to be sent when there is signal"}`);
  document.querySelector(".banners")?.append(el("details", { className: "unsent", open: isRefused }, summary, ...held.map(row)));
}
