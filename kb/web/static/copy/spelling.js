// Correct typing mistakes ("slips") with the game's own words, by the rules of `search/spelling.py`.

import SearchableMap from "../vendor/searchable-map.js";

/**
 * @typedef {object} Vocabulary
 * @property {Map<string, string>} words Each word with its stem, commonest first.
 * @property {Map<string, number>} holding Each term, with the number of rulings that have it.
 * @property {Set<string>} stopWords
 * @property {Record<string, RegExp>} patterns
 * @property {(word: string) => string} stem
 * @property {{ spelling: { shortest: number, longest: number, two_slips: number, candidates: number } }} rules
 */

/** @type {WeakMap<Vocabulary, SearchableMap>} */
const dictionaries = new WeakMap();

/** @param {Vocabulary} game */
function dictionaryOf(game) {
  const dictionary = dictionaries.get(game) ?? SearchableMap.from([...game.words.keys()].map((word, rank) => [word, rank]));
  dictionaries.set(game, dictionary);
  return dictionary;
}

/**
 * The optimal string alignment distance, in which two letters the wrong way round are one slip.
 * @param {string} one
 * @param {string} other
 */
export function slipsBetween(one, other) {
  const rows = [Array.from({ length: other.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= one.length; i++) {
    const row = [i];
    for (let j = 1; j <= other.length; j++) {
      const replaced = rows[i - 1][j - 1] + Number(one[i - 1] !== other[j - 1]);
      const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      const swapped = isSwap ? rows[i - 2][j - 2] + 1 : Infinity;
      row.push(Math.min(replaced, swapped, rows[i - 1][j] + 1, row[j - 1] + 1));
    }
    rows.push(row);
  }
  return rows[one.length][other.length];
}

/**
 * The known words that may be within this many slips. The dictionary counts a swap as two edits, so each swap is tried too.
 * @param {string} word
 * @param {number} slips
 * @param {SearchableMap} dictionary
 * @returns {[string, [number, number]][]} Each word, with its rank by frequency and its distance.
 */
function roughlyNear(word, slips, dictionary) {
  const found = [...dictionary.fuzzyGet(word, slips)];
  for (let at = 0; slips > 0 && at < word.length - 1; at++) {
    const swapped = word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
    found.push(...roughlyNear(swapped, slips - 1, dictionary));
  }
  return found;
}

/**
 * The nearest known words, and of equally near ones the commonest.
 * @param {string} word
 * @param {Vocabulary} game
 */
function near(word, game) {
  const { two_slips: twoSlips, candidates } = game.rules.spelling;
  const allowed = word.length >= twoSlips ? 2 : 1;
  return [...new Map(roughlyNear(word, allowed, dictionaryOf(game)))]
    .map(([known, [rank]]) => ({ known, rank, slips: slipsBetween(word, known) }))
    .filter(({ slips }) => slips <= allowed)
    .sort((one, other) => one.slips - other.slips || one.rank - other.rank)
    .slice(0, candidates);
}

/**
 * The game's word that was probably meant. A known word or an English one is returned unchanged.
 * @param {string} word
 * @param {Vocabulary} game
 * @param {(word: string) => boolean} isEnglish
 * @returns {string}
 */
export function repair(word, game, isEnglish = () => false) {
  const { shortest, longest } = game.rules.spelling;
  const isMendable = word.length >= shortest && word.length <= longest && /^\p{L}+$/u.test(word);
  if (!isMendable || game.stopWords.has(word) || game.words.has(word)) return word;
  if (isEnglish(word) || isInflected(word, game, isEnglish)) return word;
  const isKnownStem = game.holding.has(game.stem(word));
  let found = near(word, game);
  if (isKnownStem) found = found.filter(({ known }) => game.stem(known) === game.stem(word));
  else if (word.length <= shortest + 1) found = found.filter(({ known }) => known.length > shortest);
  if (word.length > shortest && !isKnownStem && found.every(({ known }) => known.length <= word.length)) {
    const finished = [...game.words.keys()].find((known) => known.startsWith(word));
    if (finished) return finished;
  }
  // The sort keeps the commoner word first.
  found.sort((one, other) => one.slips - other.slips || oddness(word, one.known) - oddness(word, other.known));
  return found[0]?.known ?? word;
}

/**
 * Whether it is an English word plus an ending. A word in "ys", such as "armys", is not.
 * @param {string} word
 * @param {Vocabulary} game
 * @param {(word: string) => boolean} isEnglish
 */
function isInflected(word, game, isEnglish) {
  const base = word.replace(game.patterns.ending, "");
  if (base === word || word.endsWith("ys")) return false;
  return isEnglish(base) || (word !== `${base}s` && isEnglish(`${base}e`));
}

/**
 * How unlikely this mistake is. People most often leave out a letter or swap two, and seldom get the first one wrong.
 * @param {string} typed
 * @param {string} meant
 */
function oddness(typed, meant) {
  const isSwap = [...meant].sort().join("") === [...typed].sort().join("");
  let slip = meant.length === typed.length ? 1 : 2;
  if (meant.length > typed.length || isSwap) slip = 0;
  return slip + 3 * Number(meant[0] !== typed[0]);
}
