// Reasons why a ruling that matches well may still answer another question. `search/objections.py` explains each.

import { isIn, isWord, sum, termsOf } from "./measures.js";
import { factsOf } from "./understand.js";

/** @import { Game, Hit, Need, Query } from "./types.js" */
/** @typedef {{ game: Game, query: Query, kind: string, missing: Need[], question: string[] }} Match */

/**
 * @param {Game} game
 * @param {Query} query
 * @param {number} entry
 */
export function missingWords(game, query, entry) {
  const text = game.entryText(entry);
  return query.needs.filter((need) => !isIn(need, text));
}

/**
 * @param {Game} game
 * @param {Query} query
 * @param {Hit} hit
 * @returns {Match}
 */
export function matchOf(game, query, { number, row, kind }) {
  const body = termsOf(game.postings.texts[row].split("|")[1]);
  return { game, query, kind, missing: missingWords(game, query, number), question: body.slice(0, game.asked[row]) };
}

/** @param {Match} match */
function isNoRuling({ game, query, kind }) {
  const { rulingKinds, definingKinds } = game.rules;
  return !rulingKinds.includes(kind) && !(definingKinds.includes(kind) && query.wantsDefinition);
}

/** @param {Match} match */
function isNoDefinition({ game, query, question }) {
  const own = new Set([...factsOf(game, query.language).commonTerms, ...query.sequence, ...game.rules.asking]);
  return query.wantsDefinition && question.some((term) => isWord(term) && !own.has(term));
}

/** @param {Match} match */
export function lacksNameOrNumber({ missing }) {
  return missing.some(({ isName, isNumber }) => isName || isNumber);
}

/** @param {Match} match */
function lacksDecidingWord({ game, query, missing, question }) {
  const lacking = sum(missing.map(({ weight }) => weight)) / sum(query.needs.map(({ weight }) => weight));
  const isStrict = query.needs.length <= game.rules.limits.few_words || question.length > 0;
  return isStrict && lacking > game.rules.limits.half;
}

/** @param {Match} match */
function sharesOnlyName({ game, query, missing, question }) {
  const asked = query.needs.filter(({ term, isName, namesSubject }) => !isName && !namesSubject && !game.rules.markingNames.includes(term));
  const hasBoth = asked.length > 0 && asked.length < query.needs.length;
  return question.length > 0 && hasBoth && asked.every((need) => missing.includes(need));
}

/** @param {Match} match */
function asksTheOpposite({ game, query, question }) {
  const opposites = new Map(game.rules.opposites);
  const own = question.filter((term) => !query.sequence.includes(term));
  const absent = query.needs.filter(({ term }) => !question.includes(term));
  return absent.some(({ term }) => opposites.get(term)?.some((opposite) => own.includes(opposite)));
}

/** @param {Match} match */
export function changesTheQuestion(match) {
  const { query, question } = match;
  return isReplaced(match, query.sequence, question) || isReplaced(match, [...query.sequence].reverse(), [...question].reverse());
}

/**
 * Whether a lacking word follows a run that the question has too, where the question goes on with another.
 * @param {Match} match
 * @param {string[]} asked
 * @param {string[]} question
 */
function isReplaced({ game, query, missing }, asked, question) {
  const run = game.rules.limits.repeated_run;
  const { commonTerms } = factsOf(game, query.language);
  const isOwn = (/** @type {string} */ term) => !commonTerms.has(term) && !asked.includes(term);
  for (let at = run; at < asked.length; at++) {
    if (!missing.some(({ term }) => term === asked[at])) continue;
    const before = asked.slice(at - run, at).join(" ");
    for (let end = run; end < question.length; end++) {
      if (question.slice(end - run, end).join(" ") === before && question.slice(end).some(isOwn)) return true;
    }
  }
  return false;
}

/** @param {Match} match */
function swapsTheRoles({ query, missing, question }) {
  const isSentence = query.sequence.length > query.needs.length;
  if (missing.length || !isSentence) return false;
  const once = query.needs.filter(({ term }) => question.filter((own) => own === term).length === 1);
  const places = once.map(({ term }) => question.indexOf(term));
  return places.some((place, at) => Math.max(...places.slice(0, at)) > place && Math.min(...places.slice(at + 1)) < place);
}

export const OBJECTIONS = [
  isNoRuling,
  isNoDefinition,
  lacksNameOrNumber,
  lacksDecidingWord,
  sharesOnlyName,
  asksTheOpposite,
  changesTheQuestion,
  swapsTheRoles,
];
