// Mark a query's words, their synonyms and the subjects that it names in a ruling, as `search/highlight.py` does.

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
  // Folding changes lengths, so each word is folded separately and keeps its offsets in the original text.
  const found = [...text.matchAll(game.patterns.chunk)].flatMap((chunk) =>
    game.text.wordsIn(chunk[0]).map((word) => ({ word, start: chunk.index, end: chunk.index + chunk[0].length })),
  );
  const keywords = found.filter(({ word }) => !game.languages.get(language)?.stopWords.has(word));
  const sought = keywords.filter(({ word }) => [...game.languages.keys()].some((code) => terms.includes(game.term(word, code))));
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
 * The matches in one text node. A symbol's brackets are separate nodes, so the whole symbol is matched first.
 * @param {Text} node
 * @param {Game} game
 * @param {Understood} query
 */
function matchesIn(node, game, query) {
  const symbol = node.parentElement?.closest(".symbol");
  if (!symbol) return matches(node.data, game, query);
  const before = new Range();
  before.setStart(symbol, 0);
  before.setEndBefore(node);
  const offset = before.toString().length;
  const spans = matches(symbol.textContent ?? "", game, query);
  const inNode = spans.map(([start, end]) => [Math.max(0, start - offset), Math.min(node.length, end - offset)]);
  return inNode.filter(([start, end]) => start < end);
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
    if (node.parentElement?.closest(".number")) continue;
    const link = node.parentElement?.closest("a.name")?.getAttribute("href");
    const isNamed = link && named.includes(link);
    mark(node, isNamed ? [[0, node.length]] : matchesIn(node, game, query));
  }
}
