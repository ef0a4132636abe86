// Turn a query's words into the terms and subjects to search for, as `search/understand.py` does.

import { repair } from "./spelling.js";

/** @import { Game, Language, Need, Query } from "./types.js" */
/** @import { Token } from "./words.js" */

/**
 * A word of the query, while it is being read.
 * @typedef {{ text: string, term: string, others: Set<string>, isKeyword: boolean, namesSubject: boolean, isName: boolean }} Word
 */

/**
 * @param {string} text
 * @param {Game} game
 * @returns {Query}
 */
export function understand(text, game) {
  const { typed, edition } = withoutEdition(game.text.normalised(text), game);
  const language = languageOf(game.text.tokens(typed), game);
  const folded = language === "en" ? mended(typed, game) : typed;
  const found = game.text.tokens(folded);
  const words = readWords(found, game, language);
  const subjects = addAliases(words, game);
  const keywords = words.filter((word) => word.isKeyword);
  const askedAbout = keywords.filter((word) => word.namesSubject || !game.rules.asking.includes(word.term));
  const namesOnly = (/** @type {string} */ id) => askedAbout.every((word) => word.others.has(game.subjects.get(id)?.term ?? ""));
  const isName = askedAbout.length > 0 && subjects.some(namesOnly);
  const isFew = askedAbout.length > 0 && askedAbout.length <= game.rules.most.defined;
  const wantsDefinition = isName || (isFew && folded.search(game.patterns.asksWhat) >= 0);
  const asTyped = typedForms(text, game);
  const sought = wantsDefinition ? askedAbout : keywords;
  const needs = [...new Map(sought.map((word) => [word.term, needOf(word, asTyped, game)])).values()];
  const joined = compounds(folded, found, game).map((word) => game.term(word, language));
  const terms = new Set([...needs.map(({ term }) => term), ...joined, ...needs.flatMap(({ others }) => others)]);
  return {
    needs,
    terms: [...terms].filter((term) => game.holding.has(term)),
    sequence: words.map(({ term }) => term),
    subjects,
    isName,
    wantsDefinition,
    language,
    edition,
    repaired: folded === typed ? null : folded,
  };
}

/**
 * @param {Game} game
 * @param {string} language One of the game's languages.
 */
export function factsOf(game, language) {
  return /** @type {Language} */ (game.languages.get(language));
}

/**
 * Takes an edition's name out of the query. It says where to look, and is not a word to search for.
 * @param {string} folded
 * @param {Game} game
 */
function withoutEdition(folded, game) {
  for (const [edition, pattern] of game.editionPatterns) {
    const rest = folded.replace(pattern, "").trim();
    if (rest !== folded.trim() && game.text.tokens(rest).length) return { typed: rest, edition };
  }
  return { typed: folded, edition: null };
}

/**
 * Of the game's languages, the one that has most of these words.
 * @param {Token[]} found
 * @param {Game} game
 */
function languageOf(found, game) {
  /** @param {string} language */
  function votes(language) {
    const { stopWords } = factsOf(game, language);
    return found.filter(({ word }) => stopWords.has(word) || game.wordLanguages.get(word) === language).length;
  }
  return [...game.languages.keys()].sort((one, other) => votes(other) - votes(one))[0];
}

/**
 * The query with each word's spelling corrected.
 * @param {string} typed
 * @param {Game} game
 */
function mended(typed, game) {
  let text = typed;
  for (const { word, start, end } of game.text.tokens(typed).reverse()) {
    if (word !== text.slice(start, end) || game.rules.spokenFillers.includes(word)) continue;
    text = text.slice(0, start) + repair(word, game, (known) => game.english.has(known)) + text.slice(end);
  }
  return text;
}

/**
 * @param {Token[]} found
 * @param {Game} game
 * @param {string} language
 * @returns {Word[]}
 */
function readWords(found, game, language) {
  const fillers = language === "en" ? game.rules.spokenFillers : [];
  const isCommon = (/** @type {string} */ word) => factsOf(game, language).stopWords.has(word) || fillers.includes(word);
  const areAllCommon = found.every(({ word }) => isCommon(word));
  const words = found.map(({ word }) => {
    const term = game.term(word, language);
    const others = new Set(otherForms(word, game, language).filter((form) => form !== term));
    return { text: word, term, others, isKeyword: areAllCommon || !isCommon(word), namesSubject: false, isName: false };
  });
  words.slice(1).forEach((after, at) => {
    // "re roll" finds "reroll".
    const before = words[at];
    const joined = before.text + after.text;
    if (!game.words.has(joined) || isCommon(before.text) || isCommon(after.text)) return;
    before.others.add(game.term(joined, language));
    after.others.add(game.term(joined, language));
  });
  return words;
}

/**
 * A word's terms in the game's other languages, in another spelling, as an Arabic numeral, and in compounds.
 * @param {string} word
 * @param {Game} game
 * @param {string} language
 */
function otherForms(word, game, language) {
  const forms = [...game.languages.keys()].map((other) => game.term(word, other));
  const alike = language === "en" ? game.english.otherSpellings(word).filter((other) => game.words.has(other)) : [];
  if (factsOf(game, language).isCompounding) alike.push(...[...game.words.keys()].filter((known) => isCompound(word, known, game)));
  forms.push(...alike.map((other) => game.term(other, language)));
  forms.push(...game.rules.arabicNumerals.filter(([roman]) => roman === word).map(([, arabic]) => arabic));
  return forms.filter((form) => game.holding.has(form));
}

/**
 * Whether one word ends in the other.
 * @param {string} one
 * @param {string} other
 * @param {Game} game
 */
function isCompound(one, other, game) {
  const { shortestPart, shortestPrefix } = game.rules.letters;
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  return shorter.length >= shortestPart && longer.length - shorter.length >= shortestPrefix && longer.endsWith(shorter);
}

/**
 * Finds names and synonyms in the query, and adds their terms to each word's `others`. Returns the subjects' ids.
 * @param {Word[]} words
 * @param {Game} game
 */
function addAliases(words, game) {
  const subjects = [];
  const written = words.map(({ text }) => text);
  for (const { start, end, aliases } of [...game.names.find(written), ...game.synonyms.find(written)]) {
    const phrase = words.slice(start, end);
    if (phrase.length === 1 && !phrase[0].isKeyword) {
      // A common word such as "just" counts as a name only before a word such as "skill".
      if (!game.rules.markingNames.includes(words[end]?.term)) continue;
      phrase[0].isKeyword = true;
    }
    const named = aliases.flatMap(({ subject }) => subject ?? []);
    subjects.push(...named);
    for (const word of phrase) {
      aliases.filter(({ term }) => game.holding.has(term)).forEach(({ term }) => word.others.add(term));
      word.namesSubject ||= named.length > 0;
      word.isName ||= named.some((subject) => !game.topics.includes(subject));
    }
  }
  return [...new Set(subjects)];
}

/**
 * Maps each folded word to the way that the reader first wrote it.
 * @param {string} text
 * @param {Game} game
 */
function typedForms(text, game) {
  const chunks = [...(text.match(game.patterns.chunk) ?? [])].reverse();
  return new Map(chunks.flatMap((chunk) => game.text.wordsIn(chunk).map((word) => /** @type {const} */ ([word, chunk]))));
}

/**
 * @param {Word} word
 * @param {Map<string, string>} asTyped
 * @param {Game} game
 * @returns {Need}
 */
function needOf({ text, term, others, isName }, asTyped, game) {
  // A word that the documents never use would get the highest weight. Give it that of its commonest other form instead.
  const standsFor = game.holding.has(term) || !others.size ? [term] : [...others];
  return {
    term,
    others: [...others].sort(),
    weight: Math.min(...standsFor.map((form) => game.weight(form))),
    typed: asTyped.get(text) ?? text,
    isName: isName || game.nameWords.has(text),
    isNumber: /\p{Nd}/u.test(text),
  };
}

/**
 * Joins neighbouring words that may be one, so that "re-roll" also finds "reroll".
 * @param {string} folded
 * @param {Token[]} found
 * @param {Game} game
 */
function compounds(folded, found, game) {
  return found.slice(1).flatMap((after, at) => {
    const [joined, between] = [found[at].word + after.word, folded.slice(found[at].end, after.start)];
    return between === "-" || (!between && joined.search(game.patterns.unspacedPair) === 0) ? [joined] : [];
  });
}
