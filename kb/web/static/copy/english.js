// Recognise English words and their British or American spellings, as `search/english.py` does.

export class English {
  /**
   * @param {string} packed The word list, as `packed_words` wrote it.
   * @param {[{ source: string, flags: string }, string][]} variants
   */
  constructor(packed, variants) {
    this.packed = packed;
    this.variants = variants.map(([{ source, flags }, other]) => ({ pattern: new RegExp(source, flags), other }));
    /** @type {Set<string> | undefined} Unpacked on first use, since most queries have only the game's words. */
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

/** @param {string} packed Each word is a digit, for the letters that it shares with the word before, and then its other letters. */
function unpacked(packed) {
  const words = new Set();
  let word = "";
  for (const piece of packed.match(/\d\D*/g) ?? []) {
    word = word.slice(0, Number(piece[0])) + piece.slice(1);
    words.add(word);
  }
  return words;
}
