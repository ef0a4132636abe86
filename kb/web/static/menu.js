// The menu of games and editions. A pick takes effect at once and is remembered in a cookie. An edition in an address
// applies to that page only. The menu always shows the game and edition that the page shows.

import { all, isCopy, root } from "./dom.js";

const DAYS = 365;
const DAYS_AT_EVENT = 14;
const BY_SCRIPT = "~"; // asks the server to set the cookie again, because Safari keeps a script's for only a week

/** The cookie, in the form that `web/playing_cookie.py` describes. */
export function remembered() {
  const cookie = decodeURIComponent(document.cookie.match(/(?:^|; )playing=([^;]*)/)?.[1] ?? "");
  return cookie.startsWith(BY_SCRIPT) ? cookie.slice(BY_SCRIPT.length) : cookie;
}

/** The event that was joined and not left, as GAME/EVENT. */
function rememberedEvent() {
  const [game, , key, ...elsewhere] = remembered().split("/");
  return key ? `${game}/${key}` : elsewhere.join("/");
}

/**
 * Writes the cookie.
 * @param {string} game Empty for all of them.
 * @param {string} edition
 * @param {string} [event] The key of the joined event, if it is of this game and edition.
 * @param {string} [awayFrom] The joined event, if it is of another game or edition, as GAME/EVENT.
 */
export function remember(game, edition, event, awayFrom) {
  const rest = event ? [event] : awayFrom ? ["", awayFrom] : [];
  const choice = [game || "all", edition, ...rest].join("/").replace(/^all\/$/, "all");
  const age = (rest.length ? DAYS_AT_EVENT : DAYS) * 24 * 3600;
  if (choice === remembered()) return;
  document.cookie = `playing=${encodeURIComponent(BY_SCRIPT + choice)}; Max-Age=${age}; Path=${root.pathname}; SameSite=Lax`;
}

/**
 * Sets the menu to the page's choice. If that is not the joined event, shows the link back to the event.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
export function showChoice(menu, value) {
  for (const option of menu.options) option.defaultSelected = option.value === value;
  setMenu(menu, value);
  for (const line of all("[data-back-to]")) {
    const [game, , key] = line.dataset.backTo.split("/");
    line.hidden = rememberedEvent() !== `${game}/${key}` || remembered() === `${value}/${key}`;
  }
  markHistory();
}

/**
 * Sets the menu and the hidden `shown` field alike, so that the server does not take the value for a new pick.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
function setMenu(menu, value) {
  const shown = menu.form?.elements.namedItem("shown");
  menu.value = value;
  if (shown instanceof HTMLInputElement) shown.value = value;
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
 * Remembers a pick. A joined event stays in the cookie, and picking the event's edition returns to the event.
 * @param {string} value
 */
function rememberPick(value) {
  const [game, edition] = gameAndEdition(value);
  const event = rememberedEvent();
  const [eventGame, key] = event.split("/");
  const isEventEdition = all("[data-at], [data-back-to]").some(({ dataset }) => (dataset.at ?? dataset.backTo) === `${value}/${key}`);
  remember(game, edition, game === eventGame && isEventEdition ? key : "", event);
}

/**
 * Adds the menu's edition to an address, unless the cookie already gives that edition.
 * @param {string} path
 * @param {HTMLSelectElement} menu
 */
export function withShownEdition(path, menu) {
  const address = new URL(path, location.href);
  const [game, edition] = gameAndEdition(menu.value);
  const [pickedGame, pickedEdition] = gameAndEdition(remembered());
  if (game && edition !== (game === pickedGame ? pickedEdition : "")) address.searchParams.set("edition", edition || "all");
  return address;
}

/**
 * This page's address for the given game and edition, without any other edition or event.
 * @param {string} game
 * @param {string} edition
 */
function addressAt(game, edition) {
  const address = new URL(location.href);
  const { searchParams } = address;
  const isSearch = document.body.dataset.page === "search";
  for (const name of ["play", "shown", "event"]) searchParams.delete(name);
  if (isSearch) searchParams.set("game", game || "all");
  if (!game) searchParams.delete("edition");
  else if (isSearch || searchParams.has("edition")) searchParams.set("edition", edition || "all");
  return address;
}

/**
 * Where to go after a pick: this page, or the picked game's page if this one belongs to another game or to an event.
 * @param {HTMLSelectElement} menu
 */
function addressFor(menu) {
  const [game, edition] = gameAndEdition(menu.value);
  const address = new URL(location.href);
  if (game === gameAndEdition(shownChoice(menu))[0] && !address.href.startsWith(`${root.href}e/`)) return addressAt(game, edition);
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
  return isOfGame || document.querySelector(":is([data-at], [data-back-to]):not([hidden])") !== null;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLSelectElement} menu
 */
function onPick(form, menu) {
  rememberPick(menu.value);
  setMenu(menu, menu.value);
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

/** Stores the cookie's value in the history entry, so that a later pick can be noticed after Back. */
function markHistory() {
  history.replaceState({ ...history.state, remembered: remembered() }, "");
}

/**
 * After Back or Forward, applies a pick that was made since this page was shown. The pick outranks the page's address.
 * @param {HTMLSelectElement} menu
 * @param {boolean} needsReload False for a copy's page that has yet to read its address.
 */
function applyLaterPick(menu, needsReload) {
  const rememberedThen = history.state?.remembered ?? remembered();
  if (rememberedThen === remembered() || document.querySelector(".editing")) return markHistory();
  const [game, edition] = gameAndEdition(remembered());
  const { searchParams } = new URL(location.href);
  const [pageGame] = gameAndEdition(searchParams.get("play") ?? searchParams.get("game") ?? document.documentElement.dataset.game ?? shownChoice(menu));
  const applies = remembered() && (document.body.dataset.page === "search" || game === pageGame);
  history.replaceState({ ...history.state, remembered: undefined }, "", applies ? addressAt(game, edition) : location.href);
  if (needsReload) location.reload();
}

/** @param {HTMLFormElement} form */
export function editionMenu(form) {
  const menu = /** @type {HTMLSelectElement} */ (form.elements.namedItem("play"));
  menu.addEventListener("change", () => onPick(form, menu));
  // A link to a fragment adds a history entry without the cookie's value.
  addEventListener("popstate", () => history.state?.remembered ?? markHistory());
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    setMenu(menu, shownChoice(menu));
    applyLaterPick(menu, true);
  });
  applyLaterPick(menu, !isCopy);
}
