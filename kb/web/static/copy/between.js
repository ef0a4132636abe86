// One rule against another, put together as `between.html` has it.

import { el } from "../dom.js";
import { loadGame, namedIn } from "./game.js";
import { announce, games, parameters, remembered, tableOf } from "./playing.js";

// A subject's id begins with its game's, and one game's id may begin with another's.
const gameOf = (subject) => games.filter((game) => subject.startsWith(`${game}-`)).sort((one, other) => other.length - one.length)[0];

// As `rulings/precedence.py` has it: this event's calls, then the newest edition, and last another event's calls.
function mostBindingFirst(numbers, game, table) {
  const { entries, house } = game.tables[table.name];
  const group = (number) => (entries[number].elsewhere ? 2 : Number(!house.includes(number)));
  const edition = (number) => game.editions.indexOf(game.entries[number].edition);
  return numbers.sort((one, other) => group(one) - group(other) || edition(other) - edition(one));
}

function meeting(game, table, pair, main) {
  const shown = new Set();
  const elements = (numbers) => mostBindingFirst(numbers, game, table).map((number) => game.element(table, number, shown));
  const entries = (test) => elements(game.rulings(table, test));
  const naming = game.rulings(table, (entry) => pair.every(({ id }) => namedIn(entry).includes(id) || id in entry.topics));
  const isOwn = (number) => pair.some(({ id }) => game.entries[number].under.includes(id));
  const both = elements(naming.sort((one, other) => isOwn(other) - isOwn(one)));
  if (both.length) return [el("h2", { className: "group" }, "Naming both ", el("small", {}, String(both.length))), ...both];
  const apart = pair.flatMap(({ id, name, url }) => {
    const own = entries((entry) => entry.under.includes(id) || entry.topics[id] === "chapter");
    const elsewhere = el("p", {}, "It has no ruling of its own, but ", el("a", { href: url }, "others name it"), ".");
    return [el("h2", { className: "group" }, el("a", { href: url }, name)), ...(own.length ? own : [elsewhere])];
  });
  return [main.querySelector("#no-meeting").content, ...apart];
}

export async function build(main) {
  const typed = ["a", "b"].map((side) => (parameters.get(side) ?? "").trim());
  const game = await loadGame(parameters.get("game") || typed.map(gameOf).find(Boolean) || remembered || games[0]);
  const table = tableOf(game.id);
  const pair = typed.map((text) => game.named(text)).map((found) => (found.length === 1 ? found[0] : null));
  const { elements } = main.querySelector("form");
  announce(table);
  game.offerSubjects(main.querySelector("datalist"));
  [elements.game.value, elements.a.value, elements.b.value] = [game.id, ...typed.map((text, at) => pair[at]?.label ?? text)];
  for (const text of typed.filter((text, at) => text && !pair[at])) {
    main.append(el("p", { className: "notice alert" }, `“${text}” is not the name of exactly one subject of ${game.name}. Pick one from the list as you type.`));
  }
  if (!pair.every(Boolean)) return;
  document.title = main.querySelector("h1").textContent = `${pair[0].name} against ${pair[1].name}`;
  main.append(...meeting(game, table, pair, main));
}
