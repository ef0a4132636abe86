// Find a rule and its sub-rules by number, as `search/rule_numbers.py` does.

/** @import { Game } from "./types.js" */

/**
 * Reads the whole query as a rule's number, such as "rule 6.1a". Returns null if it can't be one.
 * @param {string} typed
 * @param {Game} game
 */
export function cited(typed, game) {
  const [match] = game.text.fold(typed).trim().matchAll(game.patterns.citation);
  const parts = match?.groups?.number.match(game.patterns.numberPart);
  if (!parts) return null;
  const hasWord = Boolean(match.groups?.word);
  return { parts, hasWord, isExplicit: hasWord || parts.length > 1 };
}

/**
 * The cited rule, and then its sub-rules. A section has no entry of its own, so its number gives only its rules.
 * @param {{ parts: string[] }} citation
 * @param {[string[], number][]} rules Each rule's number in parts, and its entry.
 */
export function withSubRules({ parts }, rules) {
  const found = rules.filter(([number]) => parts.every((part, at) => number[at] === part));
  return found.sort(([one], [other]) => Number(one.length > parts.length) - Number(other.length > parts.length));
}

const LONGEST_PART = 4;
const MOST_DIGITS = 18;

/**
 * The rules before and after a number that no rule has. Empty if the number does not look like one from these books.
 * @param {{ parts: string[], hasWord: boolean, isExplicit: boolean }} citation
 * @param {[string[], number][]} rules
 */
export function neighbours({ parts, hasWord, isExplicit }, rules) {
  const isNumber = parts.every((part) => part.length <= LONGEST_PART) && parts.some(isDigits);
  if (!(isNumber && isExplicit)) return [];
  if (!(hasWord || rules.some(([number]) => number[0] === parts[0]))) return [];
  const inOrder = [...rules].sort(([one], [other]) => Number(place(one) > place(other)) - Number(place(one) < place(other)));
  const at = inOrder.filter(([number]) => place(number) < place(parts)).length;
  return inOrder.slice(Math.max(0, at - 1), at + 1);
}

/** @param {string} part */
const isDigits = (part) => /^\d+$/.test(part);

/**
 * A sort key that orders as `natural_order` does: letters before numbers, and 9 before 10.
 * @param {string[]} parts
 */
function place(parts) {
  const counters = parts.filter((part) => part !== "+");
  return counters.map((part) => (isDigits(part) ? part.padStart(MOST_DIGITS, "0") : `-${part}`)).join(" ");
}
