// A ruling as text to paste into a forum, as `render/quotes.py` and `render/forums.py` make it for the JSON.
// A page carries only the parts, and a quote is made when somebody asks for it.

/** @typedef {{ title: string, text: string, notes: string[], source: string }} Part */

const DISCORD_LIMIT = 2000;
const LONGEST_LINE = 250; // characters of the title and of the source in the shortest quote for Discord
const TOO_LONG = "Too long for Discord. Read it whole at the link.";
const BREAK = "\u200b"; // invisible, but enough to stop a mention, a tag or a smiley

// What Python means by \w, \d and \s, and where its `splitlines` cuts.
const [WORD, DIGIT, SPACE] = [String.raw`\p{L}\p{N}_`, String.raw`\p{Nd}`, String.raw`\t-\r\x1c-\x1f\x85\p{Z}`];
const LINE_END = pattern(String.raw`\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]`);
const OUTER_SPACE = pattern(`^[${SPACE}]+|[${SPACE}]+$`);

// An address ends at a space, a bracket or a quote. Punctuation at its end belongs to the sentence.
const NOT_IN_ADDRESS = String.raw`${SPACE}<>\[\]\\"\x60`;
const ADDRESS = pattern(`(https?://[^${NOT_IN_ADDRESS}]*[^${NOT_IN_ADDRESS}.,;:!?)'’”])`);
const MARKDOWN_SIGN = /[\\`*_[\]<>#|~&]/g;
// Where a backslash keeps a line from starting a Markdown list, underline or table.
const BLOCK_START = pattern(`^(?=[-+=]|:-)|^${DIGIT}+(?=[.)](?![^${SPACE}]))`);
// An @ that would notify somebody.
const MENTION = pattern(`(?<![${WORD}])@(?=[${WORD}])|@(?=everyone|here)`);
const TAGS = `attach b c center clear code color email floatleft floatright font h heading hr i icode img indent ispoiler left
  list media o php plain q quote right s size spoiler sub sup table td th tr u url user youtube`.split(/\s+/);
const TAG_WITH_VALUE = `[${WORD}]+ ?=|[${WORD}]+ [${WORD}]+=`; // [url=…] or [img width=…]
const BARE_TAG = String.raw`(?:${TAGS.join("|")}|[*-])\]`; // [b] or [*]
const TAG = pattern(String.raw`\[(?=/|${TAG_WITH_VALUE}|${BARE_TAG})`, "i");
const SUNGLASSES = String.raw`(?<!(?!${DIGIT})[${WORD}])[8B](?=-?\))`; // 8) or B-)
const FACE = `[:;](?=-?(?:[()|?]|[DPpOox](?![${WORD}])))`; // :) or ;-P
const EMOJI_NAME = `:(?=[${WORD}]+:)`; // :smile:
const SMILEY = pattern(`${SUNGLASSES}|${FACE}|${EMOJI_NAME}`);

/** @param {string} source */
function pattern(source, flags = "") {
  return new RegExp(source, `gu${flags}`);
}

/**
 * @param {Part[]} parts
 * @param {string} link
 * @returns {Record<string, string>} By format.
 */
export function quotes(parts, link) {
  return {
    text: `${parts.map(signed).join("\n\n")}\n${link}`,
    markdown: `${markdown(parts)}\n\n<${link}>`,
    discord: discord(parts, link),
    bbcode: `${parts.map((part) => tagged("quote", withoutTags(body(part)), part.source)).join("\n")}\n[url]${link}[/url]`,
    // On BoardGameGeek, "<5" opens a tag that swallows the rest of the post.
    bgg: `${parts.map((part) => tagged("q", withoutTags(body(part)).replaceAll("<", "＜"), part.source)).join("\n")}\n${link}`,
  };
}

/** @param {Part} part */
function body({ title, text, notes }) {
  return [title, text, ...notes.map((note) => `Note: ${note}`)].filter(Boolean).join("\n");
}

/** @param {Part} part */
function signed(part) {
  return `${body(part)}\n— ${part.source}`;
}

/**
 * A quote that fits Discord's limit. A long ruling loses all its text, because half of it could say the opposite.
 * @param {Part[]} parts
 * @param {string} link
 */
function discord(parts, link) {
  const cut = (/** @type {string} */ line) => [...line].slice(0, LONGEST_LINE).join("");
  const withoutText = parts.map((part, at) => ({ ...part, text: at ? "" : TOO_LONG }));
  const shortest = [{ title: cut(parts[0].title), text: TOO_LONG, notes: [], source: cut(parts[0].source) }];
  const choices = [parts, withoutText, shortest].map((chosen) => `${markdown(chosen)}\n${link}`);
  return choices.find((quote) => quote.length <= DISCORD_LIMIT) ?? choices[2];
}

/** @param {Part[]} parts */
function markdown(parts) {
  return parts.map((part) => linesOf(signed(part)).map(quotedLine).join("  \n")).join("\n\n");
}

/** @param {string} text */
function linesOf(text) {
  const lines = text.split(LINE_END);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

/** @param {string} line */
function quotedLine(line) {
  const escape = (/** @type {string} */ words) => words.replace(MARKDOWN_SIGN, "\\$&").replace(MENTION, `$&${BREAK}`);
  const escaped = aroundAddresses(line.replace(OUTER_SPACE, ""), escape, (address) => `<${address}>`);
  return `> ${escaped.replace(BLOCK_START, "$&\\")}`;
}

/** @param {string} text */
function withoutTags(text) {
  const escape = (/** @type {string} */ words) =>
    words.replace(TAG, `$&${BREAK}`).replace(MENTION, `$&${BREAK}`).replace(SMILEY, `$&${BREAK}`);
  return aroundAddresses(text, escape, (address) => address);
}

/**
 * Escapes the text between web addresses. An address is only marked, since escaping it would break the link.
 * @param {string} text
 * @param {(words: string) => string} escape
 * @param {(address: string) => string} mark
 */
function aroundAddresses(text, escape, mark) {
  return text.split(ADDRESS).map((piece, at) => (at % 2 ? mark(piece) : escape(piece))).join("");
}

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} source
 */
function tagged(tag, text, source) {
  const attribute = source.replaceAll('"', "'").replaceAll("[", "(").replaceAll("]", ")").replaceAll("<", "＜");
  return `[${tag}="${attribute}"]${text}[/${tag}]`;
}
