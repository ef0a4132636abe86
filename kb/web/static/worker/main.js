// The service worker's events.
//
// `views/assets.py` joins this folder's modules into the one script at /service-worker.js. So they import only each
// other, with one line for each import and no `as`, and no two of them may use the same top-level name.

import { answer } from "./answering.js";
import { handleMessage } from "./saving.js";
import { ROOT } from "./storage.js";

/**
 * TypeScript's own types for a worker can't be loaded beside those for a page.
 * @typedef {MessageEvent & { request: Request, waitUntil(work: Promise<unknown>): void,
 *   respondWith(reply: Promise<Response>): void }} WorkerEvent
 * @typedef {{ clients: { claim(): Promise<void> }, skipWaiting(): void,
 *   addEventListener(type: string, listener: (event: WorkerEvent) => void): void }} WorkerScope
 */

const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(handleMessage(event)));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(ROOT.href)) event.respondWith(answer(request));
});
