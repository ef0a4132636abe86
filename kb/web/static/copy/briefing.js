// Fill in `briefing.html` as the server would.

import { all, el } from "../dom.js";
import { Army } from "./armies.js";
import { itemsOf, layOut, meetingsOf, nearTo, searchText } from "./briefing-contents.js";
import { kindOf, loadGame } from "./game.js";
import { statusLines } from "./legality.js";
import { announce, games, parameters, remembered, tableOf } from "./playing.js";
import { Recogniser } from "./recognising.js";

const SIDES = ["a", "b"];
const when = (name, holds) => all(`[data-when="${name}"]`).forEach((part) => (part.hidden = !holds));
const fill = (name, children) => document.querySelector(`[data-list="${name}"]`).replaceChildren(...children);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const hidden = (name, value) => el("input", { type: "hidden", name, value });
const choice = (input, ...label) => el("label", { className: "choice" }, el("input", { type: "checkbox", ...input }), el("span", {}, ...label));

function foundRow(side, army, [subject, words]) {
  const name = el("span", {}, el("b", {}, subject.name), " ", el("small", {}, kindOf(subject) + (words && `, for “${words}”`)));
  const box = { name: `${side}_not`, value: subject.id, checked: army.leftOut.includes(subject.id) };
  return el("li", {}, name, choice(box, "Leave out", el("span", { className: "hidden" }, ` ${subject.name}`)));
}

function unknownRow(side, inText, [words, suggestions]) {
  let outcome = "not in these documents";
  if (inText.found.has(words)) outcome = `in the text of ${count(inText.found.get(words).length, "ruling")}`;
  if (inText.tooCommon.includes(words)) outcome = "in too many rulings to list";
  const offer = (subject) => choice({ name: `${side}_means`, value: `${subject.id} ${words}` }, `Did you mean ${subject.label}?`);
  return el("li", {}, el("span", {}, el("b", {}, words), " ", el("small", {}, outcome)), ...suggestions.map(offer));
}

function troopField(side, [troop, skills]) {
  const input = el("input", { name: `${side}_skills`, value: skills, autocomplete: "off" });
  input.dataset.troop = troop;
  return el("label", {}, `Skills of ${troop}`, hidden(`${side}_troop`, troop), input);
}

function showArmy(side, army, inText) {
  document.querySelector(`textarea[name=${side}_list]`).value = army.lines.join("\n");
  fill(`${side}-found`, [...army.found].map((found) => foundRow(side, army, found)));
  fill(`${side}-meant`, army.meant.map((value) => hidden(`${side}_means`, value)));
  fill(`${side}-unknown`, [...army.unknown].map((unknown) => unknownRow(side, inText, unknown)));
  fill(`${side}-troops`, [...army.troops].map((troop) => troopField(side, troop)));
  const named = ([subject, words]) => subject.name + (words && ` (for “${words}”)`);
  const [unknown, kept] = [[...army.unknown.keys()], [...army.found].filter(([{ id }]) => !army.leftOut.includes(id))];
  const summaries = {
    names: kept.map(named),
    "in-text": unknown.filter((words) => inText.found.has(words)),
    unchecked: unknown.filter((words) => !inText.found.has(words)),
  };
  for (const [name, listed] of Object.entries(summaries)) {
    fill(`${side}-${name}`, [listed.join("; ")]);
    when(`${side}-${name}`, listed.length);
  }
  when(`${side}-nothing`, !kept.length);
  for (const name of ["found", "unknown", "troops"]) when(`${side}-${name}`, army[name].size);
}

function see(opening, numbers) {
  const links = numbers.flatMap((number, at) => [at ? ", " : " ", el("a", { href: `#no-${number}` }, `${number}`)]);
  return links.length ? [el("p", { className: "see" }, opening, ...links, ".")] : [];
}

function sectionOf({ rulings, elsewhere }, elements) {
  const numbered = ({ entry, number, source }) =>
    el("div", { className: "numbered", id: `no-${number}` }, el("p", { className: "ordinal" }, el("b", {}, `${number}`), el("span", {}, ` source ${source}`)), ...elements(entry));
  return [...rulings.map(numbered), ...see("See", elsewhere)];
}

function itemOf({ name, subject, sides, rulings, mentions }, near, [one, many], section) {
  const whose = !sides[1] ? `first ${one}` : sides[0] ? `both ${many}` : `second ${one}`;
  const title = subject ? el("a", { href: subject.url }, name) : `“${name}”`;
  const heading = el("h3", {}, title, " ", el("small", {}, `${subject ? kindOf(subject) : "found in the text"} · ${whose}`));
  const summary = el("summary", {}, `Named in ${count(mentions.length, rulings.length ? "other ruling" : "ruling")}`);
  const naming = el("details", { className: "naming", open: !rulings.length }, summary, ...section(mentions));
  const none = !rulings.length && !mentions.length && !near.length && el("p", { className: "see" }, "No ruling names it.");
  const partly = see("No ruling names it in full. For what it owns, or part of its name, see", near);
  return el("section", { className: "item" }, heading, ...partly, none, ...section(rulings), mentions.length > 0 && naming);
}

function showRulings(game, table, playing, items) {
  const { sideWords, sources: described } = game.rules.briefing;
  const [house, general] = ["house", "general"].map((name) => game.tables[table.name][name].filter((number) => playing.includes(number)));
  const meetings = meetingsOf(playing, items);
  const sheet = new Set([...house, ...items.flatMap(({ rulings, mentions }) => [...rulings, ...mentions]), ...general]);
  const newerThan = (entry) => game.tables[table.name].entries[entry].newer;
  const replacing = new Set([...sheet].flatMap(newerThan));
  const newer = playing.filter((entry) => replacing.has(entry) && !sheet.has(entry));
  const layout = layOut(game, { house, meetings, items, general, newer });
  const shown = new Set();
  const elements = (entry) => [game.element(table, entry, shown.add(game.entries[entry].id)), ...see("For the new text, see", layout.numbersOf(newerThan(entry)))];
  const section = (list) => sectionOf(layout.section(list), elements);
  fill("house", section(house));
  fill("meetings", section(meetings));
  fill("items", items.map((item) => itemOf(item, layout.numbersOf(nearTo(game, playing, item, items, sheet)), sideWords, section)));
  fill("general", section(general));
  fill("newer", section(newer));
  fill("sources", layout.sources.map((address) => el("li", {}, described[address])));
  when("house", house.length);
  when("newer", newer.length);
  when("sources", layout.sources.length);
  when("no-meetings", !meetings.length);
  when("no-general", !general.length);
}

function showCheck(game, check, armies) {
  when("check", check);
  if (!check) return;
  fill("check-title", [check.title]);
  fill("check-note", [check.note]);
  when("checked", check.has_list);
  SIDES.forEach((side, at) => {
    const lines = armies[at].subjects.flatMap(({ id }) => check.lines[id] ?? []);
    fill(`${side}-bans`, lines.length ? [statusLines(lines, (subject) => game.subjects.get(subject).url)] : []);
    fill(`${side}-not-checked`, [[...armies[at].unknown.keys()].join("; ")]);
    when(`${side}-no-bans`, !lines.length);
    when(`${side}-not-checked`, armies[at].unknown.size);
  });
}

function ownAddress({ game, edition, event }, armies) {
  const items = SIDES.flatMap((side, at) => [
    ...armies[at].subjects.map(({ id }) => [side, id]),
    ...[...armies[at].unknown.keys()].map((words) => [`${side}_unknown`, words]),
  ]);
  return `?${new URLSearchParams([["game", game], ["edition", edition], ...(event ? [["event", `${game}/${event}`]] : []), ...items])}`;
}

function stepOf(armies, table) {
  if (!armies.some(({ found, unknown }) => found.size || unknown.size)) return "start";
  const isPasted = SIDES.some((side) => parameters.getAll(`${side}_list`).join("").trim());
  return table.edition && (!isPasted || parameters.get("make")) ? "read" : "confirm";
}

export async function build(main) {
  const game = await loadGame(parameters.get("game") || remembered || games[0]);
  const [table, form] = [tableOf(game.id), main.querySelector("form")];
  announce(table);
  form.dataset.armies = game.id;
  form.elements.play.value = table.edition && `${game.id}/${table.edition}`;
  game.offerSubjects(form.querySelector("datalist"));
  for (const word of all("[data-word]")) word.textContent = game.rules.briefing.sideWords[word.dataset.word];
  const recogniser = new Recogniser(game);
  const armies = SIDES.map((side) => new Army(side, parameters, recogniser));
  const playing = game.rulings(table, () => true).filter((number) => !game.tables[table.name].entries[number].elsewhere);
  const [inText, step] = [searchText(game, playing, armies), stepOf(armies, table)];
  SIDES.forEach((side, at) => showArmy(side, armies[at], inText));
  const heading = main.querySelector("h1");
  if (step === "read") {
    showCheck(game, game.tables[table.name].deckCheck, armies);
    showRulings(game, table, playing, itemsOf(game, playing, armies, inText));
    heading.textContent = `Briefing: ${form.elements.play.selectedOptions[0].text}`;
    main.querySelector("[data-address]").href = ownAddress(table, armies);
  }
  document.title = heading.textContent;
  for (const name of ["start", "confirm", "read"]) when(name, step === name);
  when("begun", step !== "start");
  form.dataset.step = step;
  main.querySelector("details").open = step !== "read";
}
