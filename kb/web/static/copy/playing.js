// What is on the table, as `web/playing.py` works it out, from the same cookie and the same parameters.

import { all } from "../dom.js";
import { remember, remembered as cookie, showChoice } from "../menu.js";

const menu = document.querySelector("form.search").elements.play;
const offered = [...menu.options].map((option) => option.value);
const events = all("[data-at]").map((banner) => banner.dataset.at);

export const games = [...new Set(offered.filter((value) => value !== "all").map((value) => value.split("/")[0]))];
export const parameters = new URLSearchParams(location.search);
if (parameters.get("play")) {
  const [game, edition = ""] = parameters.get("play").split("/");
  parameters.set("game", game);
  parameters.set("edition", edition);
}

const editionsOf = (game) => offered.filter((value) => value.startsWith(`${game}/`)).map((value) => value.split("/")[1]);

function joined() {
  const [game, key] = (parameters.get("event") ?? "").split("/");
  if (game === "none") return cookie().split("/").slice(0, 2).join("/");
  return document.body.dataset.joins ?? events.find((at) => at.startsWith(`${game}/`) && at.endsWith(`/${key}`));
}

const choice = joined();
const [lastGame, lastEdition = "", lastEvent] = (choice ?? cookie()).split("/");
if (choice) remember(lastGame, lastEdition, lastEvent);

export const remembered = games.includes(lastGame) ? lastGame : "";

// `name` is the table's key in a page's variants, and in a game's search data.
// `chosen` is the edition only if the judge chose it: ranking doesn't favour a game for having just one.
export function tableOf(game, edition = parameters.get("edition")) {
  const editions = editionsOf(game);
  if (edition && edition !== "all" && !editions.includes(edition)) {
    throw new Error(`There is no edition “${edition}” here. The editions are: ${editions.join(", ")}.`);
  }
  const last = game === remembered && editions.includes(lastEdition) ? lastEdition : "";
  const chosen = edition === "all" ? "" : (edition ?? last);
  const played = editions.length === 1 ? editions[0] : chosen;
  const event = game === remembered && played === lastEdition && events.includes(`${game}/${played}/${lastEvent}`) ? lastEvent : "";
  return { game, edition: played, chosen: event ? played : chosen, event, name: event ? `${played}/${event}` : editions.length > 1 ? played : "" };
}

// Put the table in the header: its edition in the menu, and its event's banner.
export function announce({ game, edition, event }) {
  showChoice(menu, [`${game}/${edition}`, game, offered[0]].find((value) => offered.includes(value)));
  for (const banner of all("[data-at]")) banner.hidden = banner.dataset.at !== `${game}/${edition}/${event}`;
}
