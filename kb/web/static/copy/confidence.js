// Judge how well the first result matches, as `search/confidence.py` does without the model.

import { isIn, weighted } from "./measures.js";

/** @import { Game, Hit, Query, Ranking } from "./types.js" */

/**
 * @param {Game} game
 * @param {Ranking} ranking
 * @param {Hit | undefined} first The first result that is shown. After a filter, it may not be the first that was ranked.
 */
export function confidence(game, ranking, first) {
  if (!first || ranking.isAbsentRule) return "none";
  if (!first.measures) return isTheCitedRule(game, ranking, first) ? "answer" : "likely";
  const { limits, weights } = game.rules;
  const missing = missingWords(game, ranking.query, first.number);
  const signs = {
    ...first.measures,
    lead: leadOf(first, ranking.ranked, limits.most_lead),
    query_length: Math.log(Math.min(limits.most_words, ranking.query.needs.length)),
    rarest_missing: Math.max(0, ...missing.map(({ weight }) => weight)),
    lacks_a_name: Number(missing.some(({ isName, isNumber }) => isName || isNumber)),
  };
  // A browser has no embedding model, so only the words can show a match.
  if (first.measures.entry_share < limits.least_share) return "none";
  const isTested = ranking.query.language === "en" && first.measures.share <= limits.every_word;
  if (isTested && !passes(weights.likely, signs)) return "none";
  return isTheNamedThing(ranking, first) && signs.lead >= limits.least_lead ? "answer" : "likely";
}

/**
 * The query's keywords that the entry does not have in any form.
 * @param {Game} game
 * @param {Query} query
 * @param {number} entry
 */
export function missingWords(game, query, entry) {
  const text = game.entryText(entry);
  return query.needs.filter((need) => !isIn(need, text));
}

/**
 * Whether the weighted sum of the signs reaches the test's threshold, `needs`.
 * @param {Record<string, number>} test
 * @param {Record<string, number>} signs
 */
function passes({ needs, ...weights }, signs) {
  return weighted(weights, signs) >= needs;
}

/**
 * Whether the result is its edition's only rule with the number that was typed. Two books may each have one.
 * @param {Game} game
 * @param {Ranking} ranking
 * @param {Hit} first
 */
function isTheCitedRule({ entries }, { cited }, first) {
  const rivals = cited.filter((number) => entries[number].edition === entries[first.number].edition);
  return rivals.length === 1 && rivals[0] === first.number;
}

/**
 * Whether the result is the text of the card or term that the query names. A card is not, if a rule defines that name too.
 * @param {Ranking} ranking
 * @param {Hit} first
 */
function isTheNamedThing({ ranked }, first) {
  const isDefinedToo = ranked.some(({ kind, measures }) => kind === "rule" && measures?.defines);
  return Boolean(first.measures?.own_text) && !(first.kind === "card" && isDefinedToo);
}

/**
 * How far the result's score is ahead of the next, up to `most`.
 * @param {Hit} first
 * @param {Hit[]} ranked
 * @param {number} most
 */
function leadOf(first, ranked, most) {
  if (first !== ranked[0]) return 0;
  return ranked.length === 1 ? most : Math.min(most, first.score - ranked[1].score);
}
