// Rank one game's entries as `search/ranking.py` does without the model, and with its weights.

import { cardsWith } from "./card-fields.js";
import { confidence, missingWords } from "./confidence.js";
import { namedIn } from "./game.js";
import { Wording, weighted } from "./measures.js";
import { expandPages, parseQuery, truncated } from "./query.js";
import { cited, neighbours, withSubRules } from "./rule-numbers.js";
import { understand } from "./understand.js";

// A test of whether an entry has any of the phrases. It reads only the entries that it is asked about.
function holding(phrases, game) {
  const spellings = (words) => [...game.languages.keys()].map((language) => words.map((word) => game.term(word, language)).join(" "));
  const sought = [...new Set(phrases.flatMap((phrase) => spellings(game.text.wordsIn(phrase))))].map((terms) => ` ${terms} `);
  return (number) => game.rows.get(number).some((row) => sought.some((terms) => game.postings.texts[row].includes(terms)));
}

// A test of an entry, or nothing if the field names nothing that we know.
function field(name, value, game) {
  if (name === "page") {
    const pages = expandPages(truncated(value, game.rules.most.pageList));
    return pages.length > 0 && ((entry) => entry.pages.some((page) => pages.includes(page)));
  }
  if (name === "kind") {
    const slug = (game.text.fold(value).replaceAll("'", "").match(/[a-z0-9]+/g) ?? []).join("-");
    const kind = new Map(game.rules.kindSpellings).get(slug) ?? slug.replace(/s$/, "");
    if (game.kinds.includes(kind)) return (entry) => entry.under.some((id) => game.subjects.get(id).kind === kind);
    const isOfKind = (entry) => entry.kind === kind;
    return Object.values(game.entries).some(isOfKind) && isOfKind;
  }
  const named = [...game.names.find(game.text.wordsIn(value))].flatMap(({ aliases }) => aliases.map(({ subject }) => subject));
  const subjects = named.filter((id) => ["subject", game.subjects.get(id).kind].includes(name));
  return subjects.length > 0 && ((entry) => namedIn(entry).some((id) => subjects.includes(id)));
}

function narrow(parsed, game, table, kind) {
  const words = [...parsed.words];
  const tests = [(number) => number in game.tables[table.name].entries && (!kind || game.entries[number].kind === kind)];
  const searchable = (phrases) => [...new Set(phrases)].filter((phrase) => game.text.wordsIn(phrase).length);
  const excluded = [...parsed.excluded];
  for (const [name, value] of new Map(parsed.excludedFields.map((pair) => [pair.join(":"), pair])).values()) {
    const test = field(name, value, game);
    const cards = !test && cardsWith(name, value, game);
    if (test) tests.push((number) => !test(game.entries[number]));
    else if (cards) tests.push((number) => !cards.has(number));
    else excluded.push(value);
  }
  const isExcluded = holding(searchable(excluded), game);
  tests.push(...searchable(parsed.phrases).map((phrase) => holding([phrase], game)), (number) => !isExcluded(number));
  const distinctFields = new Map(parsed.fields.map((pair) => [pair.join(":"), pair]));
  for (const [name, value] of distinctFields.values()) {
    const test = field(name, value, game);
    if (test) tests.push((number) => test(game.entries[number]));
    const cards = !test && cardsWith(name, value, game);
    if (cards) tests.push((number) => cards.has(number));
    else if (!test || !["kind", "page"].includes(name)) words.push(value);
  }
  return [words.join(" "), (number) => tests.every((test) => test(number))];
}

// The best passages by BM25, and a named card's own text, which hundreds of rulings on it might crowd out.
function candidates(query, game, table, isAllowed) {
  const { by_words: most } = game.rules.limits;
  const isRowAllowed = (row) => isAllowed(game.passages[row][0]);
  const byWords = [];
  for (const [row, bm25] of game.postings.scores(query.terms)) {
    if (isRowAllowed(row) && byWords.push([row, bm25]) === most * 3) break;
  }
  const definitions = [...query.subjects].sort().flatMap((subject) => game.definitions.get(subject) ?? []);
  const rows = new Set([...byWords.slice(0, most).map(([row]) => row), ...definitions.filter(isRowAllowed)]);
  const scores = new Map(byWords);
  const wording = new Wording(game, query);
  return [...rows].map((row) => {
    const { edition } = game.entries[game.passages[row][0]];
    const words = (scores.get(row) ?? 0) / (byWords[0]?.[1] ?? 1);
    const isOfEdition = edition === query.edition ? 1 : (edition === table.chosen) / 2;
    return { row, measures: { words, edition: isOfEdition, meaning: 0, gist: 0, ...wording.measures(row) } };
  });
}

function hit(game, row, score, measures) {
  const [number, ...paragraphs] = game.passages[row];
  return { number, row, paragraphs: measures ? paragraphs : [], kind: game.entries[number].kind, score, measures };
}

// Each entry at its best passage. A ruling that is repeated under several subjects is one hit.
function byScore(found, game) {
  const { limits, weights } = game.rules;
  const scale = 10 ** limits.decimals;
  const passages = found.map(({ row, measures }) => hit(game, row, Math.round(weighted(weights.ranking, measures) * scale) / scale, measures));
  passages.sort((one, other) => other.score - one.score);
  const best = new Map();
  for (const passage of passages) {
    if (best.size >= limits.always_kept && passage.score < passages[0].score - limits.trailing) break;
    const first = game.repeats.get(passage.number) ?? passage.number;
    if (!best.has(first)) best.set(first, passage);
  }
  return [...best.values()];
}

function byNumber(typed, query, game, isAllowed) {
  const citation = cited(typed, game);
  // A card may be called "7".
  if (!citation || (query.isName && !citation.isExplicit)) return null;
  const rules = withSubRules(citation, game.numbered).filter(([, number]) => isAllowed(number));
  if (!rules.length) return null;
  const edition = ([, number]) => game.editions.indexOf(game.entries[number].edition);
  rules.sort((one, other) => edition(other) - edition(one));
  return {
    query: { ...query, needs: [], terms: [], repaired: null },
    ranked: rules.map(([, number]) => hit(game, game.rows.get(number)[0], game.rules.limits.cited_score)),
    cited: rules.filter(([parts]) => parts.length === citation.parts.length).map(([, number]) => number),
  };
}

// For a rule's number that no book has.
function nearestRules({ query }, typed, game, table) {
  const citation = cited(typed, game);
  const [, isAllowed] = narrow(parseQuery("", game.patterns), game, table);
  const near = citation ? neighbours(citation, game.numbered.filter(([, number]) => isAllowed(number))) : [];
  const ranked = near.map(([, number]) => hit(game, game.rows.get(number)[0], 0));
  return near.length ? { query: { ...query, needs: [], terms: [], repaired: null }, ranked, cited: [], isAbsentRule: true } : null;
}

function ranking(typed, game, table, kind) {
  const parsed = parseQuery(truncated(typed, game.rules.most.query), game.patterns);
  const [text, isAllowed] = narrow(parsed, game, table, kind);
  const query = understand(text, game);
  const numbered = byNumber(typed, query, game, isAllowed);
  if (numbered) return numbered;
  if (query.needs.length) return { query, ranked: byScore(candidates(query, game, table, isAllowed), game), cited: [] };
  const listed = parsed.fields.length ? [...game.rows.keys()].filter(isAllowed) : [];
  return { query, ranked: listed.map((number) => hit(game, game.rows.get(number)[0], 0)), cited: [] };
}

// Each hit comes after the rulings that hold in its place at this table.
export function inOrderOfForce(ranked, game, table) {
  const { entries } = game.tables[table.name];
  const numbers = new Set(ranked.flatMap((hit) => entries[hit.number].order));
  const known = new Map(ranked.map((hit) => [hit.number, hit]));
  return [...numbers].filter((number) => number in entries).map((number) => known.get(number) ?? { number, paragraphs: [] });
}

// An erratum that matches nearly as well is likely to have changed this very answer.
function standsAsWritten([best, second], game, table) {
  const { elsewhere, errata } = game.tables[table.name].entries[best.number];
  return !elsewhere && !(best.kind === "question" && errata.includes(second?.number));
}

// `kept` are the ranked entries of this kind, and `hits` are those in the order of force.
export function rank(typed, game, table, kind) {
  const { most } = game.rules;
  if ([...typed].length > most.typed) {
    throw new Error(`A query may have at most ${most.typed.toLocaleString("en")} characters, of which ${most.query} are read. Ask one question.`);
  }
  let found = ranking(typed, game, table);
  if (confidence(game, found, found.ranked[0]) === "none") found = nearestRules(found, typed, game, table) ?? found;
  if (kind && !found.ranked.some((hit) => hit.kind === kind)) found = ranking(typed, game, table, kind);
  const { query, ranked } = found;
  const kept = ranked.filter((hit) => !kind || hit.kind === kind);
  const hits = inOrderOfForce(kept, game, table);
  const judged = confidence(game, found, kept[0]);
  const isForThisTable = judged === "answer" && hits[0] === kept[0] && standsAsWritten(kept, game, table);
  const missing = hits.length ? [...new Set(missingWords(game, query, hits[0].number).map((need) => need.typed))] : [];
  return { game, table, query, ranked, kept, hits, missing, isAbsentRule: found.isAbsentRule, confidence: judged === "answer" && !isForThisTable ? "likely" : judged };
}
