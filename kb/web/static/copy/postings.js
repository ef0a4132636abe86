// Score passages with BM25 and find phrases, with the same results that the server gets from SQLite's FTS5.

/**
 * @typedef {object} Index
 * @property {string[]} texts " heading terms | body terms ", one a passage.
 * @property {number[]} lengths Each passage's length, in terms.
 * @property {[string, number][]} idf Each term's inverse document frequency, as the server works it out.
 * @property {number} averageLength
 */

/**
 * Counts the matches, including those that overlap: two neighbouring terms share the space between them.
 * @param {string} text
 * @param {string} sought
 */
function occurrences(text, sought) {
  let count = 0;
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) count++;
  return count;
}

export class Postings {
  /**
   * @param {Index} index
   * @param {{ k1: number, b: number }} bm25
   */
  constructor({ texts, lengths, idf, averageLength }, bm25) {
    this.texts = texts;
    this.lengths = lengths;
    this.idf = new Map(idf);
    this.averageLength = averageLength;
    this.bm25 = bm25;
    /** @type {Map<string, [number, number][]>} The rows and scores of each term that has been searched for. */
    this.cache = new Map();
  }

  /**
   * The passages that have these terms side by side, in this order.
   * @param {string[]} terms
   */
  rowsWith(terms) {
    const sought = ` ${terms.join(" ")} `;
    return [...this.texts.keys()].filter((row) => this.texts[row].includes(sought));
  }

  /**
   * The row and score of each passage that has any of the terms: best first, and then in the documents' order.
   * @param {string[]} terms
   */
  scores(terms) {
    /** @type {Map<number, number>} */
    const totals = new Map();
    for (const [row, score] of terms.flatMap((term) => this.ofTerm(term))) {
      totals.set(row, (totals.get(row) ?? 0) + score);
    }
    return [...totals].sort(([row, score], [otherRow, otherScore]) => otherScore - score || row - otherRow);
  }

  /** @param {string} term */
  ofTerm(term) {
    const found = this.cache.get(term) ?? this.rowsWith([term]).map((row) => [row, this.score(term, row)]);
    this.cache.set(term, found);
    return found;
  }

  /**
   * @param {string} term
   * @param {number} row
   */
  score(term, row) {
    const { k1, b } = this.bm25;
    const frequency = occurrences(this.texts[row], ` ${term} `);
    const saturation = frequency + k1 * (1 - b + (b * this.lengths[row]) / this.averageLength);
    // The server keeps each score in 32 bits, which decides some ties.
    return Math.fround((this.idf.get(term) ?? 0) * ((frequency * (k1 + 1)) / saturation));
  }
}
