// From a typed query to what is searched for, as `search/query.py` and `search/understand.py` have it.

import { repair } from "./spelling.js";
import { fold, normalised, tokens } from "./words.js";

const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// A quotation mark after a number is inches, and "-1" excludes nothing.
export function parseQuery(typed, game) {
  const fields = [...game.kinds, "subject", "kind", "page"].join("|");
  const syntax = new RegExp(String.raw`(?<![^\s(])(-(?=[\p{L}"]))?(?:(${fields}):)?(?:"([^"\s](?:[^"]*[^"\s])?)"(?!\w)|(\S+))`, "giu");
  const query = { words: [], phrases: [], excluded: [], fields: [] };
  for (const [, minus, field, phrase, word] of typed.slice(0, game.rules.most.query).replace(/[“”„«»]/g, '"').matchAll(syntax)) {
    if (minus) query.excluded.push(phrase ?? word);
    else if (field) query.fields.push([field.toLowerCase(), phrase ?? word]);
    else query.words.push(phrase ?? word);
    if (phrase && !minus && !field) query.phrases.push(phrase);
  }
  return query;
}

// "In 3.5" and "2nd edition" say where to look. A bare "2" is only a number.
function withoutEdition(folded, game) {
  for (const edition of game.editions.length > 1 ? [...game.editions].reverse() : []) {
    const name = literal(fold(edition));
    const forms = [`(?:edition |v|${literal(fold(game.name))} )${name}`, `${name}(?:st|nd|rd|th)? (?:edition|ed)`];
    if (edition.includes(".")) forms.push(`${name}(?! ?(?:cm|inch|"))`);
    const rest = folded.replace(new RegExp(String.raw`(?:\b(?:in|under) )?(?<![\w.])(?:${forms.join("|")})(?!\.?\w),?`, "g"), "").trim();
    if (rest !== folded.trim() && tokens(rest).length) return [rest, edition];
  }
  return [folded, null];
}

function mended(typed, game) {
  const plain = tokens(typed).filter(({ word, start, end }) => word === typed.slice(start, end));
  return plain.reduceRight((text, { word, start, end }) => text.slice(0, start) + repair(word, game) + text.slice(end), typed);
}

// Each need is one word of the query, which a passage meets with that word or with another name for the same thing.
export function understand(text, game) {
  const [typed, edition] = withoutEdition(normalised(text), game);
  const folded = mended(typed, game);
  const found = tokens(folded).map((token) => ({ ...token, term: game.stem(token.word), others: new Set() }));
  const telling = found.filter(({ word }) => !game.stopWords.has(word));
  const kept = new Set(telling.length ? telling : found);
  const [subjects, naming, compounds] = [new Set(), new Set(), []];
  found.slice(1).forEach((after, at) => {
    const [before, joined] = [found[at], found[at].word + after.word];
    if (folded.slice(before.end, after.start) === "-") compounds.push(game.stem(joined));
    if (game.words.has(joined) && telling.includes(before) && telling.includes(after)) [before, after].forEach(({ others }) => others.add(game.stem(joined)));
  });
  const written = found.map(({ word }) => word);
  for (const { start, end, aliases } of [...game.names.find(written), ...game.synonyms.find(written)]) {
    // "just" may be a skill, but seldom is, unless the next word says so.
    if (end - start === 1 && !kept.has(found[start]) && !["skill", "abil"].includes(found[end]?.term)) continue;
    if (end - start === 1) kept.add(found[start]);
    for (const { term, subject } of aliases) {
      if (game.holding.has(term)) found.slice(start, end).forEach(({ others }) => others.add(term));
      if (subject) subjects.add(subject);
      if (subject) found.slice(start, end).forEach((token) => naming.add(token));
    }
  }
  const rest = [...kept].filter((token) => !naming.has(token));
  if (naming.size && rest.every(({ term }) => game.rules.asking.includes(term))) rest.forEach((token) => kept.delete(token));
  const weight = ({ term, others }) => (game.holding.has(term) || !others.size ? game.weight(term) : Math.min(...[...others].map((other) => game.weight(other))));
  const needs = [...new Map([...kept].map((need) => [need.term, { term: need.term, others: [...need.others], weight: weight(need) }])).values()];
  const terms = [...new Set([...needs.flatMap(({ term, others }) => [term, ...others]), ...compounds])].filter((term) => game.holding.has(term));
  return { needs, terms, subjects: [...subjects], edition, repaired: folded === typed ? null : folded };
}
