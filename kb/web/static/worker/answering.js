// Answer a request from the site, or from a saved copy when the site is out of reach or too slow.

import { COPIES, ROOT, savedCopies, savedGames } from "./storage.js";

const SITE_TIMEOUT = 2000; // ms to wait for a page that a copy has too
const COPY_FIRST_TIME = 20000; // ms after such a timeout in which a copy answers without asking the site
const ROOT_PLACEHOLDER = "\ufdd0"; // stands for the site's path in a saved page

let copyFirstUntil = 0;

/** @param {string} path */
async function fromCopy(path) {
  for (const { pages, aliases, lines } of await savedCopies()) {
    const [type, numbers] = pages[aliases[path] ?? path] ?? [];
    if (!type) continue;
    let body = numbers.map((number) => lines[number]).join("\n");
    if (type.startsWith("text/html")) {
      body = body.replaceAll(ROOT_PLACEHOLDER, ROOT.pathname.slice(0, -1)).replace(" data-copy", await copyAttributes(body));
    }
    return new Response(body, { headers: { "content-type": type, "x-saved-copy": "1" } });
  }
  return (await caches.open(COPIES)).match(new URL(path.slice(1), ROOT)); // the icons are stored as files of their own
}

/**
 * The attributes for a saved page's <html>. They list the saved versions, so that the page can notice an update.
 * @param {string} page
 */
async function copyAttributes(page) {
  if (!page.startsWith("<!doctype")) return " data-copy";
  const versions = (await savedGames()).map(({ version }) => version);
  return ` data-copy data-saved="${versions.join(" ")}"`;
}

/**
 * Fetches from the site. A reply that a copy may improve on is thrown.
 * @param {Request} request
 */
async function fromSite(request) {
  const reply = await fetch(request);
  // A saved page may need a file that a static host has since dropped, or that a server never had.
  if (reply.status >= 500 || (reply.status === 404 && request.mode !== "navigate")) throw reply;
  // Wait for the whole body, so that one that stalls counts as a slow site.
  if (/^text\/(html|css|javascript)/.test(reply.headers.get("content-type") ?? "")) await reply.clone().blob();
  return reply;
}

/** @param {Request} request */
export async function answer(request) {
  const path = `/${new URL(request.url).pathname.slice(ROOT.pathname.length).replace(/\/?(index\.html)?$/, "")}`;
  const early = Date.now() < copyFirstUntil && (await fromCopy(path));
  if (early) return early;
  const fetching = fromSite(request);
  try {
    /** @type {Response | undefined} */
    const reply = await Promise.race([fetching, new Promise((resolve) => setTimeout(resolve, SITE_TIMEOUT))]);
    if (reply) return reply;
    const saved = await fromCopy(path);
    if (!saved) return await fetching;
    copyFirstUntil = Date.now() + COPY_FIRST_TIME;
    return saved;
  } catch (failure) {
    const notSavedPage = request.mode === "navigate" ? await fromCopy("/not-saved") : undefined;
    return (await fromCopy(path)) ?? notSavedPage ?? (failure instanceof Response ? failure : Response.error());
  }
}
