// Which words are English, as `search/english.py` has it.

export class English {
  /**
   * @param {string} packed As `packed_words` wrote them.
   * @param {[{ source: string, flags: string }, string][]} variants
   */
  constructor(packed, variants) {
    this.packed = packed;
    this.variants = variants.map(([{ source, flags }, other]) => ({ pattern: new RegExp(source, flags), other }));
    /** @type {Set<string> | undefined} Unpacked for the first word that the game lacks. */
    this.words = undefined;
  }

  /** @param {string} word */
  otherSpellings(word) {
    return this.variants.map(({ pattern, other }) => word.replace(pattern, other)).filter((other) => other !== word);
  }

  /** @param {string} word */
  has(word) {
    const words = (this.words ??= unpacked(this.packed));
    return [word, ...this.otherSpellings(word)].some((spelling) => words.has(spelling));
  }
}

/** @param {string} packed */
function unpacked(packed) {
  const words = new Set();
  let word = "";
  for (const piece of packed.match(/\d\D*/g) ?? []) {
    word = word.slice(0, Number(piece[0])) + piece.slice(1);
    words.add(word);
  }
  return words;
}
