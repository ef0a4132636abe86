// Cut a line of a player's list into the names in it, as `briefing/lists.py` does.

/** @typedef {import("./recognising.js").Game} Game */
/** @typedef {[number, number]} Span */

/**
 * Whether the pattern matches. These patterns have the `g` flag, so `test` would start where it last stopped.
 * @param {string} text
 * @param {RegExp} pattern
 */
const has = (text, pattern) => text.search(pattern) >= 0;

/**
 * Removes stats such as "M 4 WS 3". It takes two, because one label with a number may be a unit and its cost.
 * @param {string} line
 * @param {Game} game
 */
function withoutStats(line, game) {
  const text = line.replace(game.patterns.statHeadings, ",");
  if ([...text.matchAll(game.patterns.stat)].length < 2) return text;
  return text.replace(game.patterns.stat, (stat, label) => (game.named(label).length ? stat : ","));
}

/**
 * Splits a line into chunks (words and numbers). A stretch is the start and end of a run of words with no number or break.
 * @param {string} line
 * @param {Game} game
 */
function chunksOf(line, { patterns }) {
  /** @type {string[]} */
  const chunks = [];
  /** @type {Span[]} */
  const stretches = [];
  const parts = line.split(patterns.listBreak);
  for (let at = 0; at < parts.length; at += 2) {
    const [piece, between = ""] = parts.slice(at, at + 2);
    let followsNumber = false;
    for (const chunk of piece.split(/\s+/).filter(Boolean)) {
      followsNumber = has(chunk, patterns.listNumber) || (followsNumber && has(chunk, patterns.listUnit));
      const open = stretches.at(-1);
      if (!followsNumber && open?.[1] === chunks.length) open[1]++;
      else if (!followsNumber) stretches.push([chunks.length, chunks.length + 1]);
      chunks.push(chunk);
    }
    chunks.push(between); // a break such as "and" is kept, since it may be part of a name
  }
  return { chunks, stretches };
}

/**
 * The known name that the text spells, but only if that name itself has a break or a number in it.
 * So "Rope, ladder" is not read as "Rope ladder".
 * @param {string} text
 * @param {Game} game
 */
function brokenName(text, game) {
  const { listBreak, listNumber } = game.patterns;
  const names = game.named(text).flatMap((subject) => [subject.label, ...subject.names]);
  return names.find((name) => {
    const isBroken = has(name.replace(/\/X$/, ""), listBreak) || name.split(" ").some((chunk) => has(chunk, listNumber));
    return isBroken && game.text.nameKey(name) === game.text.nameKey(text);
  });
}

/**
 * Returns the longest known name that begins at this stretch, or else the stretch's own words, and how many stretches it uses.
 * @param {string[]} chunks
 * @param {Span[]} stretches
 * @param {number} position
 * @param {Game} game
 * @returns {[string, number]}
 */
function firstName(chunks, stretches, position, game) {
  const { joined, numbers } = game.rules.briefing.most;
  const [start, firstEnd] = stretches[position];
  const before = chunks.slice(stretches[position - 1]?.[1] ?? 0, start).filter(Boolean);
  for (let last = Math.min(position + joined, stretches.length) - 1; last >= position; last--) {
    const end = stretches[last][1];
    const after = chunks.slice(end, stretches[last + 1]?.[0]).filter(Boolean);
    for (let left = Math.min(numbers, before.length); left >= 0; left--) {
      for (let right = Math.min(numbers, after.length); right >= 0; right--) {
        const parts = [...before.slice(before.length - left), ...chunks.slice(start, end), ...after.slice(0, right)];
        const name = brokenName(parts.join(" "), game);
        if (name) return [name, last - position + 1];
      }
    }
  }
  return [chunks.slice(start, firstEnd).join(" ").replace(/^[.*_ ]+|[.*_ ]+$/g, ""), 1];
}

/**
 * The names on a line, without its counts, costs and stats. A known name keeps its own numbers and commas.
 * @param {string} line
 * @param {Game} game
 */
export function namesIn(line, game) {
  const { chunks, stretches } = chunksOf(withoutStats(line, game), game);
  const names = [];
  for (let position = 0; position < stretches.length; ) {
    const [text, used] = firstName(chunks, stretches, position, game);
    names.push(text);
    position += used;
  }
  return names;
}
