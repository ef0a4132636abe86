// Measure how well a passage's words fit a query, as `search/measures.py` does. `search/weights.py` explains each measure.

import { factsOf } from "./understand.js";

/** @import { Game, Need, Query } from "./types.js" */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {Record<string, number>} weights
 * @param {Record<string, number>} values
 */
export const weighted = (weights, values) => sum(Object.entries(weights).map(([name, weight]) => weight * values[name]));

/**
 * @param {Need} need
 * @param {string} text Terms, with a space on each side of each.
 */
export const isIn = ({ term, others }, text) => [term, ...others].some((form) => text.includes(` ${form} `));

/** @param {string} text */
export const termsOf = (text) => text.split(" ").filter(Boolean);

/**
 * Whether a term is a word of the text, and not the extra term that marks a subject or a group of synonyms.
 * @param {string} term
 */
export const isWord = (term) => !/^0[sg]/.test(term);

export class Wording {
  /**
   * @param {Game} game
   * @param {Query} query
   */
  constructor(game, query) {
    this.game = game;
    this.query = query;
    this.totalWeight = sum(query.needs.map(({ weight }) => weight));
    this.terms = new Set(query.needs.flatMap(({ term, others }) => [term, ...others]));
    this.subjects = query.subjects.map((id) => ` ${game.subjects.get(id)?.term} `);
  }

  /**
   * @param {number} row
   * @returns {Record<string, number>}
   */
  measures(row) {
    const { game, query, subjects } = this;
    const [entry] = game.passages[row];
    const text = game.postings.texts[row];
    const [heading, bodyText] = text.split("|");
    const body = termsOf(bodyText);
    const { kind } = game.entries[entry];
    const isTitled = query.wantsDefinition && this.isTitle(heading);
    const isOwnText = isTitled && game.rules.definingKinds.includes(kind);
    const isProse = kind === "clarification" && query.language === "en";
    const isFlavour = query.wantsDefinition && isProse && bodyText.search(game.patterns.ruleWord) < 0;
    const defines = query.wantsDefinition && !game.asked[row] && !isFlavour && this.defines(bodyText);
    const named = subjects.length ? subjects.filter((term) => text.includes(term)).length / subjects.length : 1;
    const [share, question] = [this.share(text), this.covered(body.slice(0, game.asked[row]))];
    // A passage that is all question is a player's wording. A document's question comes with the start of its answer.
    const isKeptWording = game.asked[row] === body.length;
    return {
      share,
      entry_share: this.share(game.entryText(entry)),
      // A definition is as good as a heading.
      heading: defines ? 1 : this.share(heading),
      subjects: defines ? 1 : named,
      question,
      asks: Number(game.asked[row] > 0),
      length: Math.log(Math.min(body.length, game.rules.limits.long_passage) + 1),
      aside: Number(game.rules.asideKinds.includes(kind) && !isOwnText),
      titled: Number(isTitled || defines),
      own_text: Number(isOwnText),
      defines: Number(defines),
      flavour: Number(isFlavour),
      kept: Number(isKeptWording && Math.min(share, question) > game.rules.limits.every_word),
    };
  }

  /**
   * The share of the query's weight that the text has, from 0 to 1.
   * @param {string} text
   */
  share(text) {
    return sum(this.query.needs.filter((need) => isIn(need, text)).map(({ weight }) => weight / this.totalWeight));
  }

  /**
   * The distinct keywords among these terms: no common words, and no extra terms.
   * @param {string[]} terms
   */
  telling(terms) {
    const { commonTerms } = factsOf(this.game, this.query.language);
    return [...new Set(terms)].filter((term) => !commonTerms.has(term) && isWord(term));
  }

  /**
   * The share of the ruling's question that the query has, by weight.
   * @param {string[]} question
   */
  covered(question) {
    const weight = (/** @type {string[]} */ terms) => sum(terms.map((term) => this.game.weight(term)));
    const telling = this.telling(question);
    return telling.length ? weight(telling.filter((term) => this.terms.has(term))) / weight(telling) : 0;
  }

  /**
   * Whether the heading names exactly what the query asks about.
   * @param {string} heading
   */
  isTitle(heading) {
    const { isName, needs } = this.query;
    if (isName && this.subjects.some((term) => heading.includes(term))) return true;
    const telling = this.telling(termsOf(heading));
    return telling.length === needs.length && needs.every(({ term }) => telling.includes(term));
  }

  /**
   * Whether the text defines what the query asks about, as in "X is a".
   * @param {string} body
   */
  defines(body) {
    const thing = this.query.needs.map(({ term }) => term).join(" ");
    return this.game.rules.definingForms.some((form) => form.every((part) => body.includes(` ${part.replace("{}", thing)} `)));
  }
}
