// Choose and number a briefing's rulings, as `briefing/contents.py` and `briefing/numbering.py` do.

import { entriesWith } from "./recognising.js";

/** @typedef {import("./armies.js").Army} Army */
/** @typedef {import("./recognising.js").Subject} Subject */
/** @typedef {{ kind: string, edition: string, document: string, under: string[], mentions: string[] }} Entry */
/** @typedef {{ name: string, subject?: Subject, sides: boolean[], rulings: number[], mentions: number[] }} Item */
/** @typedef {{ found: Map<string, number[]>, tooCommon: string[] }} InText */
/** @typedef {{ rulings: { entry: number, number: number, source: number }[], elsewhere: number[] }} Section */
/** @typedef {import("./recognising.js").Game & { entries: Record<number, Entry>, editions: string[] }} Game */

/**
 * Looks in the rulings' text for each name that was not recognised.
 * @param {Game} game
 * @param {number[]} playing The numbers of the rulings that count at the table.
 * @param {Army[]} armies
 */
export function searchText(game, playing, armies) {
  /** @type {InText} */
  const inText = { found: new Map(), tooCommon: [] };
  for (const words of new Set(armies.flatMap(({ unknown }) => [...unknown.keys()]))) {
    const matching = entriesWith(words, game);
    const numbers = playing.filter((number) => matching.has(number));
    if (numbers.length > game.rules.briefing.most.inText) inText.tooCommon.push(words);
    else if (numbers.length) inText.found.set(words, numbers);
  }
  return inText;
}

/**
 * An army's subjects, and those that belong to its units.
 * @param {Army} army
 * @param {Game} game
 */
function withBelongings({ subjects }, game) {
  const units = subjects.filter(({ kind }) => kind === game.ownerKind).map(({ id }) => id);
  return [...subjects, ...[...game.subjects.values()].filter(({ owners }) => owners.some((owner) => units.includes(owner)))];
}

/**
 * One item for each subject of the armies, and for each unknown name that was found in the text.
 * @param {Game} game
 * @param {number[]} playing
 * @param {Army[]} armies
 * @param {InText} inText
 * @returns {Item[]}
 */
export function itemsOf(game, playing, armies, inText) {
  const subjectsBySide = armies.map((army) => withBelongings(army, game));
  /** @param {number} number Sorts a card's or term's own text first, then errata, then the rest; later editions first. */
  function order(number) {
    const { kind, edition } = game.entries[number];
    const place = ["card", "term"].includes(kind) ? 0 : kind === "erratum" ? 1 : 2;
    return place * game.editions.length - game.editions.indexOf(edition);
  }
  const items = [...new Set(subjectsBySide.flat())].map((subject) => ({
    name: subject.name,
    subject,
    sides: subjectsBySide.map((subjects) => subjects.includes(subject)),
    rulings: playing.filter((number) => game.entries[number].under.includes(subject.id)).sort((one, other) => order(one) - order(other)),
    mentions: playing.filter((number) => game.entries[number].mentions.includes(subject.id)),
  }));
  const { rulings: most } = game.rules.briefing.most;
  if (new Set(items.flatMap(({ rulings, mentions }) => [...rulings, ...mentions])).size > most) {
    throw new Error(`Over ${most.toLocaleString("en")} rulings name these items. Make a briefing for each part of the lists.`);
  }
  const wordings = [...inText.found].map(([name, mentions]) => ({ name, sides: armies.map(({ unknown }) => unknown.has(name)), rulings: [], mentions }));
  return [...items, ...wordings];
}

/**
 * The rulings that name two items, one of each army.
 * @param {number[]} playing
 * @param {Item[]} items
 */
export function meetingsOf(playing, items) {
  return playing.filter((number) => {
    const named = items.filter(({ rulings, mentions }) => rulings.includes(number) || mentions.includes(number));
    return named.length > 1 && [0, 1].every((side) => named.some(({ sides }) => sides[side]));
  });
}

/**
 * Related rulings for an item that has none: those on the sheet that are about something it owns, or have a word of its name.
 * @param {Game} game
 * @param {number[]} playing
 * @param {Item} item
 * @param {Item[]} items
 * @param {Set<number>} sheet
 */
export function nearTo(game, playing, { name, subject, rulings, mentions }, items, sheet) {
  if (rulings.length || mentions.length || !subject) return [];
  const { smallWords, most } = game.rules.briefing;
  const owned = items.filter((other) => other.subject?.owners.includes(subject.id));
  const words = game.text.wordsIn(name).filter((word) => !smallWords.includes(word));
  const byWord = words.map((word) => entriesWith(word, game)).map((entries) => playing.filter((number) => entries.has(number)));
  const near = new Set([...owned.flatMap((other) => [...other.rulings, ...other.mentions]), ...byWord.filter(({ length }) => length <= most.inText).flat()]);
  return [...sheet].filter((number) => near.has(number));
}

/**
 * Numbers the rulings, and prints each in one section: the first that has it, with an item's mentions coming last.
 * @param {Game} game
 * @param {{ house: number[], meetings: number[], items: Item[], general: number[], newer: number[] }} briefing
 */
export function layOut(game, { house, meetings, items, general, newer }) {
  const firstChoices = [house, meetings, ...items.map(({ rulings }) => rulings), general, newer];
  /** @type {Map<number, number[]>} The list in which each ruling is printed. */
  const homes = new Map();
  for (const list of [...firstChoices, ...items.map(({ mentions }) => mentions)]) {
    for (const entry of list.filter((entry) => !homes.has(entry))) homes.set(entry, list);
  }
  const lists = [house, meetings, ...items.flatMap(({ rulings, mentions }) => [rulings, mentions]), general, newer];
  const ordered = lists.flatMap((list) => list.filter((entry) => homes.get(entry) === list));
  const sources = [...new Set(ordered.map((entry) => game.entries[entry].document))];
  const numberOf = (/** @type {number} */ entry) => ordered.indexOf(entry) + 1;
  const numbersOf = (/** @type {number[]} */ entries) => entries.filter((entry) => homes.has(entry)).map(numberOf).sort((one, other) => one - other);
  /** @type {(list: number[]) => Section} */
  const section = (list) => ({
    rulings: list
      .filter((entry) => homes.get(entry) === list)
      .map((entry) => ({ entry, number: numberOf(entry), source: sources.indexOf(game.entries[entry].document) + 1 })),
    elsewhere: numbersOf(list.filter((entry) => homes.get(entry) !== list)),
  });
  return { section, numbersOf, sources };
}
