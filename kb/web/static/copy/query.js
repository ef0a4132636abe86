// Read the syntax of a query: "phrases", -words and fields, with the patterns of `search/query.py`.

/**
 * @typedef {object} Query
 * @property {string[]} words Everything to search for, including the phrases.
 * @property {string[]} phrases
 * @property {string[]} excluded
 * @property {[string, string][]} fields
 * @property {[string, string][]} excludedFields
 */

/**
 * The start of a text, counted in characters as Python counts them.
 * @param {string} text
 * @param {number} length
 */
export function truncated(text, length) {
  return [...text].slice(0, length).join("");
}

/**
 * @param {string} typed
 * @param {Record<string, RegExp>} patterns
 * @returns {Query}
 */
export function parseQuery(typed, patterns) {
  const text = typed.replace(patterns.curlyQuote, '"').replace(patterns.space, " ");
  /** @type {Query} */
  const query = { words: [], phrases: [], excluded: [], fields: [], excludedFields: [] };
  let position = 0;

  /** @param {RegExp} pattern */
  function take(pattern) {
    const match = matchAt(pattern, text, position);
    position += match?.[0].length ?? 0;
    return match;
  }

  // A phrase may begin with no space before it, as in ("round ends").
  function takeWord() {
    const start = position++;
    const endings = [patterns.space, patterns.phrase, patterns.field];
    while (position < text.length && !endings.some((pattern) => matchAt(pattern, text, position))) position++;
    return text.slice(start, position);
  }

  while (position < text.length) {
    if (take(patterns.space)) continue;
    const isExcluded = take(patterns.exclusion);
    const field = take(patterns.field)?.groups?.text;
    const phrase = take(patterns.phrase)?.groups?.text;
    const value = phrase ?? takeWord();
    if (field) {
      (isExcluded ? query.excludedFields : query.fields).push([field.toLowerCase(), value]);
    } else if (isExcluded) {
      query.excluded.push(value);
    } else {
      query.words.push(value);
      if (phrase) query.phrases.push(phrase);
    }
  }
  return query;
}

/** @type {WeakMap<RegExp, RegExp>} A sticky copy of each pattern, which matches only at `lastIndex`. */
const anchored = new WeakMap();

/**
 * @param {RegExp} pattern
 * @param {string} text
 * @param {number} position
 */
function matchAt(pattern, text, position) {
  const sticky = anchored.get(pattern) ?? new RegExp(pattern, `${pattern.flags}y`);
  anchored.set(pattern, sticky);
  sticky.lastIndex = position;
  return sticky.exec(text);
}

/**
 * "17-19,24" is 17, 18, 19 and 24, as in `text/page_refs.py`. Printers shorten 126-129 to 126-29.
 * @param {string} numbers
 */
export function expandPages(numbers) {
  const LONGEST_RANGE = 100;
  const plain = numbers.replace(/\p{Nd}/gu, (digit) => String(valueOf(digit)));
  return [...plain.matchAll(/(\d+)(?: ?[-–] ?(\d+))?/g)].flatMap(([, first, last = ""]) => {
    const start = Number(first);
    const end = Number(first.slice(0, Math.max(0, first.length - last.length)) + last);
    if (end < start || end - start > LONGEST_RANGE) return [start];
    return Array.from({ length: end - start + 1 }, (_, offset) => start + offset);
  });
}

/**
 * The value of a digit in any script. Unicode lists each script's digits in order from 0 to 9.
 * @param {string} digit
 */
function valueOf(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return before % 10;
}
