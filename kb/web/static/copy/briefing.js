// Fill in `briefing.html` with the rulings that `briefing/contents.py` would choose.

import { all, el } from "../dom.js";
import { readArmy } from "./armies.js";
import { kindOf, loadGame, more, namedIn } from "./game.js";
import { address } from "./page.js";
import { announce, games, parameters, remembered, tableOf } from "./playing.js";

const SIDES = ["a", "b"];
const when = (name, holds) => all(`[data-when="${name}"]`).forEach((part) => (part.hidden = !holds));
const fill = (name, children) => document.querySelector(`[data-list="${name}"]`).replaceChildren(...children);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const choice = (name, value, ...label) => el("label", { className: "choice" }, el("input", { type: "checkbox", name, value, checked: true }), el("span", {}, ...label));

function showArmy(side, { subjects, unknown, troops }, step) {
  const troopField = (troop) => {
    const input = el("input", { name: side, autocomplete: "off" });
    input.dataset.troop = troop;
    return el("label", {}, `Skills of ${troop}`, input);
  };
  const ticked = ([subject, words]) => choice(side, subject.id, `${subject.name} `, el("small", {}, kindOf(subject) + (words && `, for “${words}”`)));
  fill(`${side}-subjects`, [...subjects].map(ticked));
  fill(`${side}-unknown`, [...unknown].map((words) => choice(`${side}_unknown`, words, words)));
  fill(`${side}-troops`, step === "confirm" ? [...troops].map(troopField) : []);
  fill(`${side}-names`, [[...subjects.keys()].map(({ name }) => name).join(", ") || "Nothing recognised"]);
  fill(`${side}-unchecked`, [[...unknown].join("; ")]);
  when(`${side}-unknown`, unknown.size);
  when(`${side}-troops`, step === "confirm" && troops.size);
}

function withBelongings({ subjects }, game) {
  const units = [...subjects.keys()].filter(({ kind }) => kind === game.ownerKind).map(({ id }) => id);
  const owned = [...game.subjects.values()].filter(({ owners }) => owners.some((owner) => units.includes(owner)));
  return [...subjects.keys(), ...owned].map(({ id }) => id);
}

function showRulings(game, table, armies) {
  const [ours, theirs] = armies.map((army) => withBelongings(army, game));
  const subjects = [...new Set([...ours, ...theirs])];
  const rulings = (test) => game.rulings(table, test).filter((number) => !game.tables[table.name].entries[number].elsewhere);
  const { rulings: most } = game.rules.most;
  if (rulings((entry) => namedIn(entry).some((id) => subjects.includes(id))).length > most) {
    throw new Error(`Over ${most.toLocaleString("en")} rulings name these items. Make a briefing for each part of the armies.`);
  }
  const shown = new Set();
  function once(number) {
    const { id, url, title } = game.entries[number];
    return shown.has(id) ? more(address(url), `Shown above: ${title}`) : game.element(table, number, shown.add(id));
  }
  function isMeeting(entry) {
    const [one, other] = [ours, theirs].map((side) => namedIn(entry).filter((id) => side.includes(id)));
    return one.length && other.length && new Set([...one, ...other]).size > 1;
  }
  function item(id) {
    const subject = game.subjects.get(id);
    const place = (kind) => (["card", "term"].includes(kind) ? 0 : kind === "erratum" ? 1 : 2);
    const order = ({ kind, edition }) => place(kind) * game.editions.length - game.editions.indexOf(edition);
    const own = rulings(({ under }) => under.includes(id)).sort((one, other) => order(game.entries[one]) - order(game.entries[other]));
    const mentions = rulings((entry) => entry.mentions.includes(id));
    const whose = !theirs.includes(id) ? "first army" : ours.includes(id) ? "both armies" : "second army";
    const heading = el("h3", {}, el("a", { href: subject.url }, subject.name), " ", el("small", {}, `${kindOf(subject)} · ${whose}`));
    const tally = el("p", { className: "muted" }, `${count(own.length, "ruling")} of its own; named in ${count(mentions.length, "other ruling")}.`);
    const titles = mentions.map((number) => el("li", {}, el("a", { href: address(game.entries[number].url) }, game.entries[number].title)));
    const others = el("details", { className: "options" }, el("summary", {}, "The other rulings that name it"), el("ul", { className: "titles" }, ...titles));
    return el("section", { className: "item" }, heading, tally, ...own.map(once), mentions.length > 0 && others);
  }
  const [{ house, general }, meetings] = [game.tables[table.name], rulings(isMeeting)];
  fill("house", house.map(once));
  fill("meetings", meetings.map(once));
  fill("items", subjects.map(item));
  fill("general", general.map(once));
  when("house", house.length);
  when("no-meetings", !meetings.length);
  when("no-general", !general.length);
}

function ownAddress({ game, edition, event }, armies) {
  const items = SIDES.flatMap((side, at) => [
    ...[...armies[at].subjects.keys()].map(({ id }) => [side, id]),
    ...[...armies[at].unknown].map((words) => [`${side}_unknown`, words]),
  ]);
  return `?${new URLSearchParams([["game", game], ["edition", edition], ...(event ? [["event", `${game}/${event}`]] : []), ...items])}`;
}

export async function build(main) {
  const game = await loadGame(parameters.get("game") || remembered || games[0]);
  const [table, form] = [tableOf(game.id), main.querySelector("form")];
  announce(table);
  form.dataset.armies = game.id;
  form.elements.play.value = table.edition && `${game.id}/${table.edition}`;
  game.offerSubjects(form.querySelector("datalist"));
  const armies = SIDES.map((side) => readArmy([...parameters.getAll(side), ...parameters.getAll(`${side}_list`)], parameters.getAll(`${side}_unknown`), game));
  const isPasted = SIDES.some((side) => parameters.getAll(`${side}_list`).join("").trim());
  const step = !armies.some(({ subjects, unknown }) => subjects.size || unknown.size) ? "start" : isPasted || !table.edition ? "confirm" : "read";
  SIDES.forEach((side, at) => showArmy(side, armies[at], step));
  if (step === "read") {
    showRulings(game, table, armies);
    document.title = main.querySelector("h1").textContent = `Briefing: ${form.elements.play.selectedOptions[0].text}`;
    main.querySelector("[data-address]").href = ownAddress(table, armies);
  }
  for (const name of ["start", "confirm", "read"]) when(name, step === name);
  when("begun", step !== "start");
  main.querySelector("details").open = step !== "read";
}
