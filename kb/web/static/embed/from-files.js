// Fill a static site's only frame page with a ruling. It is cut from the ruling's own page, as `render/framing.py` does.

import { forToday, mainOf, patched } from "../copy/variants.js";

const ROOT = "\ufdd0"; // stands for the site's path in a variant
// The pages that a frame can show: r/RULING, s/SUBJECT and g/GAME/rule/NUMBER.
const FRAMED = /^(?:[rs]|g\/[^/]+\/rule)\/[^/]+\/$/;
const root = new URL("../..", import.meta.url);
const parameters = new URLSearchParams(location.search);

/** @param {string} html Safe to parse: it comes from our templates, which escape the documents' text. */
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** @param {string} text */
const notice = (text) => Object.assign(document.createElement("p"), { className: "notice alert", textContent: text });

/** @param {URL} address */
async function fetchText(address) {
  const reply = await fetch(address, { credentials: "omit" });
  if (reply.status === 404) throw new Error("This library has nothing at that address.");
  if (!reply.ok) throw new Error(`The site answered ${reply.status}.`);
  return reply.text();
}

function wantedPage() {
  const address = new URL(`.${(parameters.get("of") ?? "").replace(/\/?$/, "/")}`, root);
  if (address.href.startsWith(root.href) && FRAMED.test(address.href.slice(root.href.length))) return address;
  throw new Error("Only a ruling, a rule, a card or another subject of this site can be shown here.");
}

/**
 * The page's <main> for today, and for the edition that was asked for.
 * @param {URL} address
 * @returns {Promise<{main: HTMLElement, title: string, base: URL}>}
 */
async function load(address) {
  const html = await fetchText(address);
  const page = parse(html);
  // A pinned address may have only a short page, without the other editions. Follow its link to the full page.
  const onward = page.querySelector("script[data-to]")?.getAttribute("data-to");
  if (onward) return load(new URL(onward, address));
  const usual = page.querySelector("main");
  if (!usual) throw new Error("This library has nothing at that address.");
  const { variants = "{}", coming = "{}" } = usual.dataset;
  const variant = forToday(JSON.parse(variants), JSON.parse(coming))[parameters.get("edition") ?? ""];
  const text = typeof variant === "string" ? patched(mainOf(html), await fetchText(new URL(`.${variant}`, root))) : mainOf(html);
  const main = parse(text.replaceAll(ROOT, root.pathname.slice(0, -1))).querySelector("main") ?? usual;
  return { main, title: page.title, base: address };
}

/** @param {HTMLElement} empty */
export async function fill(empty) {
  try {
    const address = wantedPage();
    document.querySelector("footer a")?.setAttribute("href", address.href);
    const { main, title, base } = await load(address);
    for (const part of main.querySelectorAll(empty.dataset.leftOut ?? "")) part.remove();
    for (const name of ["href", "src"]) {
      for (const element of main.querySelectorAll(`[${name}]`)) element.setAttribute(name, new URL(element.getAttribute(name) ?? "", base).href);
    }
    const day = parameters.get("as_of");
    if (day) main.prepend(notice(`This copy of the site can’t go back to ${day}. It shows the latest documents.`));
    document.title = title;
    empty.replaceWith(main);
  } catch (error) {
    const hasReadableMessage = error instanceof Error && !(error instanceof TypeError);
    empty.replaceChildren(notice(hasReadableMessage ? error.message : "The site can’t be reached."));
  }
}
