// Text to words, as `text.py` and `search/terms.py` make them. A test holds the two to the same results.

const REPLACED = { œ: "oe", æ: "ae", ø: "o", ł: "l", đ: "d", ß: "ss", ς: "σ" };
const WORD = String.raw`[\p{L}\p{N}]`;
const [BEGINS, ENDS] = [String.raw`(?<![\p{L}\p{N}_])`, String.raw`(?![\p{L}\p{N}_])`];
// A sign or a unit is part of its number: +1 is not -1, and 4+ is not 4".
const TOKEN = new RegExp(
  [
    String.raw`(?<![\p{L}\p{N}_)])(?<sign>[+-])(?<signed>\d+)${ENDS}`,
    String.raw`${BEGINS}(?<number>\d+)(?:(?<plus>\+(?! ?\d))|"|''|inch(?:es)?${ENDS}|(?<unit>[cm]m)${ENDS})`,
    String.raw`(?<initials>${BEGINS}(?:[a-z]\.){2,}(?:[a-z]${ENDS})?)`,
    String.raw`(?<word>${WORD}+(?:'\p{L}+)*)`,
  ].join("|"),
  "gu",
);

export function fold(text) {
  const plain = text.replace(/[’‘ʼ´′]/g, "'").replace(/[“”„«»″]/g, '"').replace(/[‐‑‒–—−]/g, "-");
  return plain.normalize("NFKD").replace(/[\p{Mn}\p{Cf}]/gu, "").toLowerCase().replace(/[œæøłđßς]/g, (letter) => REPLACED[letter]);
}

export const normalised = (text) => fold(text).replace(/(?<!\w)"( ?[+-]?\d+)"/g, " $1 ").replace(/(?<=\d) (?=\+(?! ?\d)|inch(?:es)?\b)/g, "");

export const plainWords = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

export const nameKey = (name) => plainWords(name.replace(/\/ ?X$/, "")).join("");

function wordsOf({ sign, signed, number, plus, unit, initials, word }) {
  if (word) return [word.replace(/'s$/, "").replaceAll("'", "")];
  if (initials) return [initials.replaceAll(".", "")];
  if (sign) return [(sign === "+" ? "plus" : "minus") + signed, signed];
  return unit ? [number, unit] : [number + (plus ? "plus" : "inch"), number];
}

export function tokens(folded) {
  return [...folded.matchAll(TOKEN)].flatMap((match) => wordsOf(match.groups).map((word) => ({ word, start: match.index, end: match.index + match[0].length })));
}

export const wordsIn = (text) => tokens(normalised(text)).map(({ word }) => word);

export function singular(word) {
  if (word.length > 4 && word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  const bare = word.length > 3 && /[^s]s$/.test(word) ? word.slice(0, -1) : word;
  return /(xe|che|she|sse)$/.test(bare) ? bare.slice(0, -1) : bare.replace(/ie$/, "y");
}
