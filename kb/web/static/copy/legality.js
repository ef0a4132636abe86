// Answer "is X banned" and `is:banned` from the ban lists, as `search/legality.py` does.
// `copies/legality_data.py` writes the data.

import { el } from "../dom.js";

/**
 * @typedef {[subject: string | null, format: string | null, name: string, status: string, level: string, remarks: string]} Line
 * @typedef {{ title: string, subject?: string | null, format?: string | null, lines: Line[], note: string }} Group
 * @typedef {Group & { format: string, name: string | null, url: string }} Format
 * @typedef {{ id: string, name: string, kind: string, url: string }} Card
 * @typedef {{ cards: Card[], statuses: string[], format?: Format, isFormatUnknown?: boolean }} Asked
 * @typedef {{ cards: Record<string, { lines: number[], shown: number[] }>, lines: Line[], formats: Format[],
 *   played: string | null, filter: { source: string, flags: string }, asking: Record<string, string[]>,
 *   filler: string[], mostWords: number, noSuchFormat: string, notAllClear: string }} Lists
 * @typedef {{ subjects: Map<string, Card>, named(text: string): Card[], text: { plainWords(text: string): string[] } }} Game
 */

/** @param {Lists} lists */
const filterOf = ({ filter }) => new RegExp(filter.source, filter.flags);
/** @param {Line} line */
const statusOf = ([, , , status]) => status;

/**
 * Returns the query without its `is:` filters, and the ids of the cards that pass them (null if it has no such filter).
 * @param {string} typed @param {Lists | undefined} lists @returns {[string, Set<string> | null]}
 */
export function filtered(typed, lists) {
  const wanted = lists ? [...typed.matchAll(filterOf(lists))].map((found) => found[1].toLowerCase()) : [];
  if (!lists || !wanted.length) return [typed, null];
  const isWanted = (/** @type {number} */ line) => wanted.includes(statusOf(lists.lines[line]).toLowerCase());
  const limited = Object.entries(lists.cards).filter(([, { lines, shown }]) => shown.some((at) => isWanted(lines[at])));
  return [typed.replace(filterOf(lists), " ").trim(), new Set(limited.map(([subject]) => subject))];
}

/**
 * The format with exactly these words as its name, or else the only one whose name has them all.
 * @param {string[]} rest @param {Game} game @param {Lists} lists
 */
function formatCalled(rest, game, lists) {
  const candidates = lists.formats.filter(({ name }) => rest.every((word) => game.text.plainWords(name ?? "").includes(word)));
  const same = candidates.find(({ name }) => game.text.plainWords(name ?? "").every((word) => rest.includes(word)));
  return same ?? (candidates.length === 1 ? candidates[0] : undefined);
}

/**
 * Reads the words that are left once the card's name is taken out. Returns null if they ask something else.
 * @param {string[]} words @param {Card[]} cards @param {Game} game @param {Lists} lists @returns {Asked | null}
 */
function withoutCard(words, cards, game, lists) {
  const asking = words.filter((word) => Object.hasOwn(lists.asking, word));
  if (!asking.length) return null;
  const statuses = asking.flatMap((word) => lists.asking[word]);
  const rest = words.filter((word) => !asking.includes(word) && !lists.filler.includes(word));
  if (!rest.length) return { cards, statuses };
  const format = formatCalled(rest, game, lists);
  if (format) return { cards, statuses, format };
  const isAfterIn = words.includes("in") && words.slice(words.indexOf("in") + 1).join() === rest.join() && rest.length < 3;
  return cards.length && isAfterIn ? { cards, statuses, isFormatUnknown: true } : null;
}

/**
 * Reads a query as a question about a format's list, or else about a card, trying the longest name first.
 * @param {string[]} words @param {Game} game @param {Lists} lists
 */
function understand(words, game, lists) {
  if (words.length > lists.mostWords || !words.some((word) => Object.hasOwn(lists.asking, word))) return null;
  const listing = withoutCard(words, [], game, lists);
  if (listing?.statuses.length) return listing;
  for (let size = words.length - 1; size > 0; size--) {
    for (let start = 0; start + size <= words.length; start++) {
      const named = game.named(words.slice(start, start + size).join(" ")).filter(({ kind }) => kind === "card");
      // Where different cards share a name, each has its known status, and the subject for the bare name is left out.
      const cards = named.filter((card) => !named.some(({ id }) => id.startsWith(`${card.id}-`)));
      const asked = cards.length && withoutCard([...words.slice(0, start), ...words.slice(start + size)], cards, game, lists);
      if (asked) return asked;
    }
  }
  return null;
}

/** @param {Card} card @param {Asked} asked @param {Lists} lists @returns {Group} */
function ofCard(card, { format, isFormatUnknown }, lists) {
  const listed = lists.cards[card.id] ?? lists.cards[""]; // "" stands for any card that no list has
  const lines = (format ? [lists.formats.indexOf(format)] : listed.shown).map((at) => lists.lines[listed.lines[at]]);
  const isUnlisted = lines.some((line) => !["Banned", "Restricted", "Legal"].includes(statusOf(line)));
  const note = [isFormatUnknown && lists.noSuchFormat, isUnlisted && lists.notAllClear].filter(Boolean).join(" ");
  return { title: card.name, subject: card.id, lines, note };
}

/** @param {string} typed @param {Game} game @param {Lists | undefined} lists @returns {Group[]} */
export function answerFromLists(typed, game, lists) {
  const asked = lists && understand(game.text.plainWords(typed.replace(filterOf(lists), "$1")), game, lists);
  if (!lists || !asked) return [];
  if (asked.cards.length) return asked.cards.map((card) => ofCard(card, asked, lists));
  const formats = asked.format ? [asked.format] : lists.formats.filter(({ format }) => !lists.played || format === lists.played);
  return formats.map((format) => ({ ...format, lines: format.lines.filter((line) => asked.statuses.includes(statusOf(line).toLowerCase())) }));
}

/**
 * Makes the same HTML as the template macro `status_lines`.
 * @param {Line[]} lines @param {(subject: string | null, format: string | null) => string | undefined} addressOf
 */
export function statusLines(lines, addressOf) {
  const items = lines.map(([subject, format, name, status, level, remarks]) => {
    const href = addressOf(subject, format);
    const tag = el("span", { className: `tag ${level}`.trim() }, status);
    return el("li", {}, tag, " ", href ? el("a", { href }, name) : el("b", {}, name), " ", el("small", {}, remarks));
  });
  return el("ul", { className: "statuses" }, ...items);
}

/** @param {Group} group @param {Game} game @param {Lists} lists @param {(path: string) => string} address */
export function groupElement({ title, subject, format, lines, note }, game, lists, address) {
  /** @param {string | null | undefined} card @param {string | null | undefined} key */
  const addressOf = (card, key) => (card ? game.subjects.get(card)?.url : address(lists.formats.find((known) => known.format === key)?.url ?? ""));
  const listed = lines.length ? statusLines(lines, addressOf) : el("p", {}, "No such card is on its list.");
  const heading = el("h2", {}, el("a", { href: addressOf(subject, format) }, title));
  return el("section", { className: "from-lists" }, heading, listed, ...(note ? [el("p", { className: "muted" }, note)] : []));
}
