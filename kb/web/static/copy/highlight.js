// Mark a query's words in a ruling, as `search/highlight.py` does: its synonyms and the subjects it names too.

/** @import { Normaliser } from "./words.js" */

/**
 * @typedef {object} Game
 * @property {Normaliser} text
 * @property {Record<string, RegExp>} patterns
 * @property {Map<string, { stopWords: Set<string> }>} languages
 * @property {(word: string, language: string) => string} term
 * @property {Map<string, { url: string }>} subjects
 * @property {{ find(words: string[]): Iterable<{ start: number, end: number, aliases: { term: string }[] }> }} synonyms
 */

/** @typedef {{ terms: string[], subjects: string[], language: string }} Understood */

/**
 * The start and end of each match, in order of their starts.
 * @param {string} text
 * @param {Game} game
 * @param {Understood} query
 */
function matches(text, game, { terms, language }) {
  // Folding changes lengths, so each word is folded apart and keeps its own place.
  const found = [...text.matchAll(game.patterns.chunk)].flatMap((chunk) =>
    game.text.wordsIn(chunk[0]).map((word) => ({ word, start: chunk.index, end: chunk.index + chunk[0].length })),
  );
  const telling = found.filter(({ word }) => !game.languages.get(language)?.stopWords.has(word));
  const sought = telling.filter(({ word }) => [...game.languages.keys()].some((own) => terms.includes(game.term(word, own))));
  const spans = sought.map(({ start, end }) => [start, end]);
  for (const { start, end, aliases } of game.synonyms.find(found.map(({ word }) => word))) {
    if (aliases.some(({ term }) => terms.includes(term))) spans.push([found[start].start, found[end - 1].end]);
  }
  return spans.sort((one, other) => one[0] - other[0] || other[1] - one[1]);
}

/**
 * @param {Text} node
 * @param {number[][]} spans
 */
function mark(node, spans) {
  const pieces = [];
  let position = 0;
  for (const [start, end] of spans) {
    if (end <= position) continue;
    const marked = document.createElement("mark");
    marked.textContent = node.data.slice(Math.max(start, position), end);
    pieces.push(node.data.slice(position, start), marked);
    position = end;
  }
  node.replaceWith(...pieces, node.data.slice(position));
}

/**
 * The length of the rule's number that opens a paragraph. It is no part of the text, so the server never marks it.
 * @param {Text} node
 */
function numberLength(node) {
  const opensParagraph = node.parentElement?.tagName === "P" && !node.previousSibling;
  return opensParagraph ? (node.data.match(/^\d+(?:\.\d+)+[a-z]?\.? /)?.[0].length ?? 0) : 0;
}

/**
 * @param {Element} part
 * @param {Game} game
 * @param {Understood} query
 */
export function highlight(part, game, query) {
  const named = query.subjects.map((id) => game.subjects.get(id)?.url);
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  for (const node of nodes) {
    if (node.parentElement?.closest(".verdict")) continue;
    const link = node.parentElement?.closest("a.name")?.getAttribute("href");
    const isNamed = link && named.includes(link);
    const spans = isNamed ? [[0, node.length]] : matches(node.data, game, query);
    mark(node, spans.filter(([start]) => start >= numberLength(node)));
  }
}
