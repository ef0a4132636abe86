// The menu of games and editions. A pick takes effect at once, and the menu always reads what the page shows.

import { root } from "./dom.js";

const DAYS = 365;
const DAYS_AT_EVENT = 14;

export function remembered() {
  return decodeURIComponent(document.cookie.match(/(?:^|; )playing=([^;]*)/)?.[1] ?? "");
}

/**
 * Set the cookie that `web/playing.py` reads.
 * @param {string} game Empty for all of them.
 * @param {string} edition
 * @param {string} [event]
 */
export function remember(game, edition, event) {
  const choice = game ? [game, edition, ...(event ? [event] : [])].join("/") : "all";
  const age = (event ? DAYS_AT_EVENT : DAYS) * 24 * 3600;
  if (choice === remembered()) return;
  document.cookie = `playing=${encodeURIComponent(choice)}; Max-Age=${age}; Path=${root.pathname}; SameSite=Lax`;
}

/**
 * Say which choice the page shows. The menu comes back to it after Back and Forward.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
export function showChoice(menu, value) {
  for (const option of menu.options) option.defaultSelected = option.value === value;
  menu.value = value;
}

/** @param {HTMLSelectElement} menu */
function shownChoice(menu) {
  return ([...menu.options].find((option) => option.defaultSelected) ?? menu.options[0]).value;
}

/** @param {string} value */
function gameAndEdition(value) {
  const [game, edition = ""] = value === "all" ? [""] : value.split("/");
  return [game, edition];
}

/**
 * Remember what the menu reads. An event is left only for another game or edition.
 * @param {HTMLSelectElement} menu
 */
export function rememberChoice(menu) {
  const [game, edition] = gameAndEdition(menu.value);
  const [lastGame, lastEdition, event] = remembered().split("/");
  remember(game, edition, game === lastGame && edition === lastEdition ? event : "");
}

/**
 * The address of this page for another choice. A page that belongs to another game gives way to the game's own.
 * @param {HTMLSelectElement} menu
 */
function addressFor(menu) {
  const [game, edition] = gameAndEdition(menu.value);
  const address = new URL(location.href);
  if (game === gameAndEdition(shownChoice(menu))[0] && !address.href.startsWith(`${root.href}e/`)) {
    address.searchParams.delete("play");
    address.searchParams.delete("event");
    if (address.searchParams.has("edition")) address.searchParams.set("edition", edition || "all");
    return address;
  }
  const isForAnyGame = ["between", "briefing"].includes(document.body.dataset.page ?? "");
  const path = isForAnyGame ? address.pathname : `g/${encodeURIComponent(game)}`;
  const other = new URL(game ? path : "", root);
  if (isForAnyGame && game) other.searchParams.set("game", game);
  const day = address.searchParams.get("as_of");
  if (day) other.searchParams.set("as_of", day);
  return other;
}

/** Whether another choice would change this page. A form that is being filled in is never reloaded. */
function dependsOnChoice() {
  if (document.querySelector(".editing")) return false;
  const isOfGame = "game" in document.documentElement.dataset || "page" in document.body.dataset;
  return isOfGame || document.querySelector("[data-at]:not([hidden])") !== null;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLSelectElement} menu
 */
function onPick(form, menu) {
  rememberChoice(menu);
  const box = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
  const isSearch = document.body.dataset.page === "search";
  if (isSearch && !box.value.trim()) box.value = new URLSearchParams(location.search).get("q") ?? "";
  if (box.value.trim() || isSearch) {
    form.requestSubmit();
  } else if (!dependsOnChoice()) {
    showChoice(menu, menu.value);
  } else {
    const address = addressFor(menu);
    if (address.pathname !== location.pathname) return location.assign(address);
    // Going to an address that differs only in its fragment would load nothing.
    history.replaceState(null, "", address);
    location.reload();
  }
}

/** @param {HTMLFormElement} form */
export function editionMenu(form) {
  const menu = /** @type {HTMLSelectElement} */ (form.elements.namedItem("play"));
  let whenLeft = remembered();
  menu.addEventListener("change", () => onPick(form, menu));
  addEventListener("pagehide", () => (whenLeft = menu.value === shownChoice(menu) ? remembered() : ""));
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    menu.value = shownChoice(menu);
    if (hasChoiceInAddress()) rememberChoice(menu);
    else if (remembered() !== whenLeft && !document.querySelector(".editing")) location.reload();
  });
  // Back may take a page from the browser's cache, and then no server sets the cookie to match it.
  if (hasChoiceInAddress() && !("copy" in document.documentElement.dataset)) rememberChoice(menu);
}

function hasChoiceInAddress() {
  return document.body.dataset.page === "search" && new URLSearchParams(location.search).has("game");
}
