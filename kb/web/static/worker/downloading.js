// Download a copy's parts, check each one, and join them. `copies/parts.py` cuts them on the server.

import { PARTS, aboutAddress, copyAddress } from "./storage.js";

// How many ms a download may go without a byte. The list is slow, because a server has to make the copy first.
const TIMEOUTS = { about: 10000, list: 300000, part: 30000 };
const NOT_THE_COPY = "The download was cut short, or was not the copy.";

/** An error whose message is shown to the reader. */
export class Failure extends Error {
  /** @param {string} message @param {boolean} isPermanent Trying again won't help, so the parts are not worth keeping. */
  constructor(message, isPermanent = false) {
    super(message);
    this.isPermanent = isPermanent;
  }
}

/** @param {unknown} error */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  if (error instanceof Error && error.name === "QuotaExceededError") return new Failure("This device has no room for it.", true);
  return new Failure("The site can’t be reached. Try again with a connection.");
}

/**
 * Fetches a file. That may take any time, as long as bytes keep coming.
 * @param {URL | string} address @param {keyof TIMEOUTS} kind @param {AbortSignal} [cancelled]
 */
export async function download(address, kind, cancelled) {
  const request = new AbortController();
  const abort = () => request.abort();
  cancelled?.throwIfAborted();
  cancelled?.addEventListener("abort", abort);
  let timer = setTimeout(abort, TIMEOUTS[kind]);
  try {
    // Bypass the HTTP cache: a host that compares only dates may call an old version or a login page "not modified".
    const reply = await fetch(address, { cache: "no-store", signal: request.signal });
    const isGameGone = kind === "about" && reply.status === 404;
    if (!reply.ok || !reply.body) throw new Failure(`The site answered ${reply.status}.`, isGameGone);
    const reader = reply.body.getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      clearTimeout(timer);
      timer = setTimeout(abort, TIMEOUTS[kind]);
    }
    return new Blob(chunks, { type: reply.headers.get("content-type") ?? "" });
  } finally {
    clearTimeout(timer);
    cancelled?.removeEventListener("abort", abort);
  }
}

/** @param {Blob} file */
export const jsonOf = (file) => new Response(file).json();

/** @param {string} game @param {AbortSignal} [cancelled] @returns {Promise<{ name: string, version: string, refusal?: string }>} */
export const fetchAbout = async (game, cancelled) => jsonOf(await download(aboutAddress(game), "about", cancelled));

/** @param {string} game @param {AbortSignal} cancelled @returns {Promise<string[]>} The address of each part, in order. */
export async function listParts(game, cancelled) {
  const list = await jsonOf(await download(copyAddress(game), "list", cancelled)).catch(() => null);
  if (!list?.parts) throw new Failure(NOT_THE_COPY);
  return list.parts.map((/** @type {string} */ name) => new URL(`parts/${name}.bin`, copyAddress(game)).href);
}

/**
 * Downloads a part, and stores it if its hash is the one in its name.
 * That refuses a cut download, a Wi-Fi login page and a part of another version.
 * @param {string} address @param {AbortSignal} cancelled
 */
export async function downloadPart(address, cancelled) {
  const part = await download(address, "part", cancelled);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await part.arrayBuffer()));
  const hash = [...digest.slice(0, 8)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!address.endsWith(`-${hash}.bin`)) throw new Failure(NOT_THE_COPY);
  await (await caches.open(PARTS)).put(address, new Response(part));
}

/**
 * Joins the stored parts, and decompresses what `copies/packing.py` compressed.
 * @param {string[]} addresses
 */
export async function joinParts(addresses) {
  const cache = await caches.open(PARTS);
  const parts = await Promise.all(addresses.map(async (address) => (await cache.match(address))?.blob()));
  if (!parts.every((part) => part !== undefined)) throw new Failure(NOT_THE_COPY);
  return new Response(new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"))).blob();
}
