// A page that no server made for this visit: fit it to the table, or put it together from the game's data.

import { all, el, root } from "../dom.js";
import { announce, parameters, remembered, tableOf } from "./playing.js";
import { sayOnce } from "./sources.js";
import { forToday, mainOf, patched } from "./variants.js";

const [ROOT, ORIGIN] = ["\ufdd0", "https://the-browser-fills-in-the-address-of-this-site.invalid"];
const SITE = root.href.slice(0, -1);
const BUILT = ["search", "between", "briefing"];

export const address = (path) => path.replaceAll(ROOT, root.pathname.slice(0, -1));

// The markup is that of our own templates, which have escaped each document's words.
export function parse(html) {
  return el("template", { innerHTML: address(html) }).content.firstElementChild;
}

export async function fetchText(path) {
  const reply = await fetch(new URL(path, root));
  if (!reply.ok) throw new Error(`The site answered ${reply.status}. Reload the page.`);
  return reply.text();
}

// `source` is the text of the page that `main` came from, if that is at hand.
export async function forTable(main, source, game = main.dataset.game ?? document.documentElement.dataset.game) {
  const variantOf = ({ dataset: { variants, coming } }) =>
    (variants || coming) && forToday(JSON.parse(variants ?? "{}"), JSON.parse(coming ?? "{}"))[tableOf(game).name];
  if (!variantOf(main)) return main;
  main.hidden = true; // it lacks this table's warnings
  const page = source ?? (await fetchText(location.pathname));
  const usual = mainOf(page);
  // The site may have been rebuilt since `main` was sent, and a patch fits only the text that names it.
  const variant = variantOf(parse(usual));
  return parse(variant ? patched(usual, await fetchText(variant.slice(1))) : usual);
}

function warn(message) {
  const main = document.querySelector("main");
  main.prepend(el("p", { className: "notice alert", role: "alert" }, message));
  main.hidden = false;
}

function fillInAddress() {
  for (const field of all(".share :is(input, textarea)")) field.value = field.value.replaceAll(ORIGIN, SITE);
  for (const figure of all("[data-qr]")) figure.dataset.qr = figure.dataset.qr.replace(ORIGIN, SITE);
  for (const link of all("[data-link]")) link.textContent = link.textContent.replace(ORIGIN, SITE);
  for (const share of all(".share")) share.hidden = false;
}

function onlyFlipped() {
  for (const part of all("[data-not-flipped]")) part.hidden = true;
  all(".facets a").forEach((link, at) => (link.ariaCurrent = at ? "true" : null));
}

async function fit() {
  const main = document.querySelector("main");
  const game = document.documentElement.dataset.game;
  announce(game ? tableOf(game) : tableOf(remembered, null));
  const fitted = await forTable(main);
  if (fitted === main) return;
  main.replaceWith(fitted);
  if (location.hash) location.replace(location.hash);
}

export async function prepare() {
  const { page } = document.body.dataset;
  document.documentElement.dataset.fitting = "";
  try {
    await (BUILT.includes(page) ? (await import(`./${page}.js`)).build(document.querySelector("main")) : fit());
  } catch (error) {
    const cause = error instanceof TypeError ? "The site can’t be reached, and this game is not saved here." : error.message;
    warn(BUILT.includes(page) ? cause : `This page is not adjusted for your edition or event. ${cause}`);
  }
  if (parameters.get("as_of")) warn(`This copy of the site can’t go back to ${parameters.get("as_of")}. It shows the latest documents.`);
  if (page === "diff" && parameters.get("only") === "flipped") onlyFlipped();
  sayOnce();
  fillInAddress();
}
