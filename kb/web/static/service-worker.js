// Saves games, keeps them up to date, and answers from them when the site is out of reach or too slow.

const ROOT = new URL(registration.scope);
const CACHE = `rulings-kb:${ROOT.pathname}`;
const PATIENCE = 2000; // ms to wait for a page that the copy has too
const RESPITE = 20000; // ms after such a wait in which the copy answers at once
let copies; // parsed, newest first; a browser stops an idle worker, so this is only a shortcut
let slowUntil = 0;
let turn = Promise.resolve();

const aboutAddress = (game) => new URL(`offline/${game}.json`, ROOT);
const copyAddress = (game) => new URL(`offline/${game}/copy.json`, ROOT);

// One for each saved game: its `version`, when that was `downloaded`, and when it was last `checked` and found current.
// `isBehind` says that the site has another version, and `failure` why the last update failed.
async function records() {
  const cache = await caches.open(CACHE);
  const keys = (await cache.keys()).filter(({ url }) => /\/offline\/[^/]+\.json$/.test(url));
  const found = await Promise.all(keys.map(async (key) => (await cache.match(key)).json()));
  // Every copy has the pages of no one game, and the newest should answer for them.
  return found.sort((one, other) => (other.downloaded ?? 0) - (one.downloaded ?? 0));
}

async function write(record) {
  await (await caches.open(CACHE)).put(aboutAddress(record.game), new Response(JSON.stringify(record)));
}

async function download(address, patience) {
  // A host may go by a file's date, and call a stale version or a cached login page "not modified".
  const reply = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(patience) });
  if (!reply.ok) throw new Error(`The site answered ${reply.status}.`);
  return reply;
}

const about = async (game) => (await download(aboutAddress(game), 10000)).json();

async function save(game) {
  const cache = await caches.open(CACHE);
  const { name, version, refusal } = await about(game);
  if (refusal) throw new Error(refusal);
  const reply = await download(copyAddress(game), 240000);
  // Read first, so that a cut download or a Wi-Fi login page never replaces a good copy.
  const copy = await reply.clone().json().catch(() => ({}));
  if (!copy.pages) throw new Error("The download was cut short, or was not the copy.");
  await cache.addAll([192, 512].map((size) => new URL(`static/icon-${size}.png`, ROOT)));
  await cache.put(copyAddress(game), reply);
  copies = undefined;
  // A cache on the way may still hold the last version.
  const isBehind = copy.version !== version;
  const failure = isBehind ? "The site sent another version than it announced." : null;
  await write({ game, name, version: copy.version, downloaded: Date.now(), checked: Date.now(), isBehind, failure });
}

// What is learnt is written down before any download, so that it outlasts a lost signal and a closed tab.
async function check(record) {
  try {
    const { name, version } = await about(record.game);
    if (version === record.version) await write({ ...record, name, checked: Date.now(), isBehind: false, failure: null });
    else if (version) await write({ ...record, name, isBehind: true, failure: null });
  } catch (error) {
    // Having no signal is what a copy is for, and no failure.
    if (error.name === "Error") await write({ ...record, failure: reason(error) });
  }
}

const update = (record) => save(record.game).catch((error) => write({ ...record, failure: reason(error) }));

const ACTIONS = {
  save,
  check: async () => Promise.allSettled((await records()).map(check)),
  update: async () => Promise.allSettled((await records()).filter(({ isBehind }) => isBehind).map(update)),
  async remove(game) {
    const cache = await caches.open(CACHE);
    await cache.delete(aboutAddress(game));
    await cache.delete(copyAddress(game));
    copies = undefined;
  },
};

function reason(error) {
  if (error.name === "QuotaExceededError") return "This device has no room for it.";
  return error.name === "Error" ? error.message : "The site can’t be reached. Try again with a connection.";
}

async function act({ action, game }) {
  // One at a time, so that two tabs don't download one copy twice.
  const failure = action in ACTIONS && (await (turn = turn.then(() => ACTIONS[action](game)).then(() => null, reason)));
  const held = await records();
  // `saved` is for a page of the last release that is still open.
  return { failure, records: held, saved: Object.fromEntries(held.map(({ game, checked }) => [game, checked])) };
}

async function load() {
  const cache = await caches.open(CACHE);
  return Promise.all((await records()).map(async ({ game }) => ({ game, ...(await (await cache.match(copyAddress(game))).json()) })));
}

async function fromCopy(path) {
  for (const { pages, aliases, lines } of await (copies ??= load())) {
    const [type, numbers] = pages[aliases[path] ?? path] ?? [];
    if (!type) continue;
    let body = numbers.map((number) => lines[number]).join("\n");
    if (type.startsWith("text/html")) {
      body = body.replaceAll("\ufdd0", ROOT.pathname.slice(0, -1)).replace(" data-copy", await origin(body));
    }
    return new Response(body, { headers: { "content-type": type, "x-saved-copy": "1" } });
  }
  return (await caches.open(CACHE)).match(new URL(path.slice(1), ROOT));
}

// Tells a page which versions it may show, so that it can see when they have been replaced.
async function origin(page) {
  if (!page.startsWith("<!doctype")) return " data-copy";
  const versions = (await records()).map(({ version }) => version);
  return ` data-copy data-saved="${versions.join(" ")}"`;
}

async function fromSite(request) {
  const reply = await fetch(request);
  // A static host may have dropped a file that an older page refers to, and a server never had it.
  if (reply.status >= 500 || (reply.status === 404 && request.mode !== "navigate")) throw reply;
  if (/^text\/(html|css|javascript)/.test(reply.headers.get("content-type"))) await reply.clone().blob(); // it may stall
  return reply;
}

async function answer(request, path) {
  const early = Date.now() < slowUntil && (await fromCopy(path));
  if (early) return early;
  const asked = fromSite(request);
  const waited = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  try {
    const reply = await Promise.race([asked, waited]);
    const saved = !reply && (await fromCopy(path));
    if (saved) slowUntil = Date.now() + RESPITE;
    return reply || saved || (await asked);
  } catch (failure) {
    const otherwise = request.mode === "navigate" ? await fromCopy("/not-saved") : undefined;
    return (await fromCopy(path)) ?? otherwise ?? (failure instanceof Response ? failure : Response.error());
  }
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(act(event.data).then((told) => event.ports[0].postMessage(told))));
addEventListener("fetch", (event) => {
  const { href, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || !href.startsWith(ROOT.href)) return;
  const path = `/${pathname.slice(ROOT.pathname.length).replace(/\/?(index\.html)?$/, "")}`;
  event.respondWith(answer(event.request, path));
});
