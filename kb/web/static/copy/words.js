// Normalise text and split it into words, as `text/normalise.py` and `index/terms.py` do, and with their patterns.

/** @typedef {{ word: string, start: number, end: number }} Token */

export class Normaliser {
  /**
   * @param {Record<string, RegExp>} patterns
   * @param {Record<string, string>} folds Replacements for characters that need more than removing accents and case.
   */
  constructor(patterns, folds) {
    this.patterns = patterns;
    this.folds = folds;
  }

  /** @param {string} text */
  fold(text) {
    const plain = text.replace(/\P{ASCII}/gu, (character) => this.folds[character] ?? withoutAccents(character));
    return plain.toLowerCase();
  }

  /** @param {string} text */
  normalised(text) {
    return this.fold(text).replace(this.patterns.quotedNumber, " $1 ").replace(this.patterns.spacedUnit, "");
  }

  /**
   * @param {string} text
   * @returns {string[]}
   */
  plainWords(text) {
    return this.fold(text).match(this.patterns.word) ?? [];
  }

  /** @param {string} name */
  nameKey(name) {
    return this.plainWords(name.replace(/\/ ?X$/, "")).join("");
  }

  /**
   * @param {string} folded
   * @returns {Token[]}
   */
  tokens(folded) {
    return [...folded.matchAll(this.patterns.token)].flatMap((match) => {
      const end = match.index + match[0].length;
      return wordsOf(match.groups ?? {}).map((word) => ({ word, start: match.index, end }));
    });
  }

  /** @param {string} text */
  wordsIn(text) {
    return this.tokens(this.normalised(text)).map(({ word }) => word);
  }
}

/** @param {string} character */
function withoutAccents(character) {
  return character.normalize("NFKD").replace(/[\p{Mn}\p{Cf}]/gu, "").toLowerCase();
}

/** @param {Record<string, string>} groups The named groups of one token. "+1" gives the words "plus1" and "1". */
function wordsOf({ sign, signed, number, plus, unit, symbol, initials, upgraded, word }) {
  if (symbol) return [`0y${symbol.replace("/", "")}`, ...symbol.split("/")];
  if (word) return [word.replace(/'s$/, "").replaceAll("'", "")];
  if (initials) return [initials.replaceAll(".", "")];
  if (upgraded) return [upgraded, "plus"];
  if (sign) return [(sign === "+" ? "plus" : "minus") + signed, signed];
  if (unit) return [number, unit];
  return [number + (plus ? "plus" : "inch"), number];
}

/** @param {string} word */
export function singular(word) {
  if (word.length > 4 && word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  const bare = word.length > 3 && /[^s]s$/.test(word) ? word.slice(0, -1) : word;
  return /(xe|che|she|sse)$/.test(bare) ? bare.slice(0, -1) : bare.replace(/ie$/, "y");
}
