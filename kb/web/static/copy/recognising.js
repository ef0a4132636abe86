// Decide which subject a name on a list means, by the rules of `briefing/recognising.py` and `briefing/wording.py`.

import { termsOf } from "./measures.js";
import { slipsBetween } from "./spelling.js";
import { singular } from "./words.js";

/** @typedef {{ id: string, name: string, kind: string, label: string, names: string[], owners: string[], term: string, url: string }} Subject */
/** @typedef {{ subject: Subject, words: string[], proper: string[] }} Name `proper` is "Oda" in "Oda, the Loud". */
/**
 * What a briefing needs of the game that `game.js` loads.
 * @typedef {object} Game
 * @property {Map<string, Subject>} subjects
 * @property {number[]} asked How many of each passage's first terms are its question.
 * @property {(text: string) => Subject[]} named
 * @property {import("./words.js").Normaliser} text
 * @property {import("./postings.js").Postings} postings
 * @property {number[][]} passages Each begins with its entry's number.
 * @property {(word: string) => string} stem
 * @property {Map<string, string>} words
 * @property {string} ownerKind
 * @property {Record<string, RegExp>} patterns
 * @property {{ briefing: Rules }} rules
 */
/**
 * @typedef {object} Rules
 * @property {Record<string, number>} most
 * @property {Record<string, number>} limits
 * @property {string[]} smallWords
 * @property {string[]} labelWords
 * @property {string[]} everydayStarts
 * @property {string[]} listedKinds
 * @property {boolean} hasTroops
 */

/** @param {Name[]} names */
const subjectsOf = (names) => [...new Set(names.map(({ subject }) => subject))];

/** @type {(words: string[], start: string[]) => boolean} */
const begins = (words, start) => start.every((word, at) => words[at] === word);

/** @type {(terms: string[], game: Game) => Set<number>} The numbers of the entries that have these terms side by side. */
function holding(terms, game) {
  // Skip a passage that is all question: it is a player's wording, and not the document's text.
  const isText = (/** @type {number} */ row) => !game.asked[row] || game.asked[row] < termsOf(game.postings.texts[row].split("|")[1]).length;
  return new Set(game.postings.rowsWith(terms).filter(isText).map((row) => game.passages[row][0]));
}

/**
 * The numbers of the entries that have these words side by side, in any of their forms.
 * @param {string} text
 * @param {Game} game
 */
export function entriesWith(text, game) {
  const terms = game.text.wordsIn(text).map((word) => game.stem(word));
  return holding(terms, game);
}

export class Recogniser {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.rules = game.rules.briefing;
    /** @type {Name[]} */
    this.names = [...game.subjects.values()].flatMap((subject) => subject.names.map((name) => this.nameOf(subject, name)));
    this.vocabulary = [...new Set(this.names.flatMap(({ words }) => words))];
  }

  /**
   * @param {Subject} subject
   * @param {string} written
   */
  nameOf(subject, written) {
    const text = written.replace(/\/X$/, "");
    const [head, ...epithet] = text.split(this.game.patterns.epithet);
    return { subject, words: this.tellingWords(text), proper: epithet.length ? this.tellingWords(head) : [] };
  }

  /** @param {string} text */
  tellingWords(text) {
    return this.game.text.wordsIn(text).filter((word) => !this.rules.smallWords.includes(word)).map(singular);
  }

  /**
   * Whether the text is only a label, such as "Total" or "Spells".
   * @param {string} text
   */
  saysNothing(text) {
    return this.tellingWords(text).every((word) => this.rules.labelWords.includes(word)) && !this.game.named(text).length;
  }

  /**
   * The subjects with exactly this name. Otherwise the one subject, if there is just one, that it reorders, shortens or misspells.
   * @param {string} text
   */
  subjects(text) {
    const exact = this.game.named(text);
    const words = this.tellingWords(text);
    if (exact.length || !words.length || words.length > this.rules.limits.words) return exact;
    const candidates = this.names.filter((name) => words.every((word) => name.words.includes(word)));
    let found = subjectsOf(candidates.filter((name) => name.words.every((word) => words.includes(word))));
    if (!found.length) found = this.shortened(text, words, candidates);
    if (!found.length) found = this.misspelt(text, words);
    return found.length === 1 ? found : [];
  }

  /**
   * The subjects whose name has all these words, or only these words, allowing for typing mistakes.
   * @param {string} text
   */
  suggestions(text) {
    const words = this.tellingWords(text);
    if (words.length > this.rules.limits.words) return [];
    const alike = words.map((word) => this.alike(word));
    const ranked = this.names.flatMap((name) => {
      const unmatched = alike.filter((near) => !name.words.some((word) => near.has(word))).length;
      const missing = name.words.filter((word) => !alike.some((near) => near.has(word))).length;
      if (unmatched === words.length || (unmatched && missing)) return [];
      return [{ name, inexact: words.filter((word) => !name.words.includes(word)).length, apart: unmatched + missing }];
    });
    ranked.sort((one, other) => one.inexact - other.inexact || one.apart - other.apart);
    return subjectsOf(ranked.map(({ name }) => name)).slice(0, this.rules.limits.suggestions);
  }

  /**
   * Finds a unit or card by the start of its name, if the documents use those words for little else.
   * @param {string} text
   * @param {string[]} words
   * @param {Name[]} candidates
   */
  shortened(text, words, candidates) {
    const listed = candidates.filter(({ subject }) => this.rules.listedKinds.includes(subject.kind));
    const proper = subjectsOf(listed.filter((name) => name.proper.length === words.length && begins(name.proper, words)));
    if (proper.length) return proper;
    const begun = listed.find((name) => begins(name.words, words) && /^\p{L}+$/u.test(name.words.join("")));
    if (!begun || subjectsOf(listed).length > 1 || (words.length === 1 && this.rules.everydayStarts.includes(words[0]))) return [];
    const [entries, about] = [[...entriesWith(text, this.game)], holding([begun.subject.term], this.game)];
    return entries.filter((entry) => about.has(entry)).length / entries.length >= this.rules.limits.share ? [begun.subject] : [];
  }

  /**
   * Finds a long name with one typing mistake, if the text has a word that is in no document.
   * @param {string} text
   * @param {string[]} words
   */
  misspelt(text, words) {
    const spelled = words.join("");
    if (spelled.length < this.rules.limits.mended || this.game.text.wordsIn(text).every((word) => this.game.words.has(word))) return [];
    const near = this.alike(words[0]);
    return subjectsOf(this.names.filter((name) => name.words.some((word) => near.has(word)) && slipsBetween(spelled, name.words.join("")) <= 1));
  }

  /**
   * The words in subjects' names that begin with this word, or that it may be a typing mistake for.
   * @param {string} word
   */
  alike(word) {
    const { one_slip: oneSlip, two_slips: twoSlips } = this.rules.limits;
    if (word.length < oneSlip) return new Set([word]);
    const slips = word.length >= twoSlips ? 2 : 1;
    const isSlip = (/** @type {string} */ known) => Math.abs(known.length - word.length) <= slips && slipsBetween(word, known) <= slips;
    return new Set(this.vocabulary.filter((known) => known[0] === word[0] && (known.startsWith(word) || isSlip(known))));
  }
}
