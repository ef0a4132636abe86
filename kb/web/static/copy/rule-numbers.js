// A rule's number gives that rule with its sub-rules, as in `search/rule_numbers.py`.

/** @import { Game } from "./types.js" */

/**
 * The number, if the query may be one and nothing more.
 * @param {string} typed
 * @param {Game} game
 */
export function cited(typed, game) {
  const [match] = game.text.fold(typed).trim().matchAll(game.patterns.citation);
  const parts = match?.groups?.number.match(game.patterns.numberPart);
  if (!parts) return null;
  return { parts, isExplicit: Boolean(match.groups?.word) || parts.length > 1 };
}

/**
 * The rule first. A section's number has no entry of its own, and gives only its rules.
 * @param {{ parts: string[] }} citation
 * @param {[string[], number][]} rules The parts of each one's number, and its entry.
 */
export function withSubRules({ parts }, rules) {
  const found = rules.filter(([own]) => parts.every((part, at) => own[at] === part));
  return found.sort(([one], [other]) => Number(one.length > parts.length) - Number(other.length > parts.length));
}
