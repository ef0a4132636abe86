// From the words of a query to what is searched for, as `search/understand.py` has it.

import { repair } from "./spelling.js";

// An edition says where to look, and is no word to look for.
function withoutEdition(folded, game) {
  for (const [edition, pattern] of game.editionPatterns) {
    const rest = folded.replace(pattern, "").trim();
    if (rest !== folded.trim() && game.text.tokens(rest).length) return [rest, edition];
  }
  return [folded, null];
}

function mended(typed, game) {
  const plain = game.text.tokens(typed).filter(({ word, start, end }) => word === typed.slice(start, end));
  return plain.reduceRight((text, { word, start, end }) => text.slice(0, start) + repair(word, game) + text.slice(end), typed);
}

// Each need is one word of the query, which a passage meets with that word or with another name for the same thing.
export function understand(text, game) {
  const [typed, edition] = withoutEdition(game.text.normalised(text), game);
  const folded = mended(typed, game);
  const found = game.text.tokens(folded).map((token) => ({ ...token, term: game.stem(token.word), others: new Set() }));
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
    if (end - start === 1 && !kept.has(found[start]) && !game.rules.markingNames.includes(found[end]?.term)) continue;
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
