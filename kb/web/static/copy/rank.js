// Rank one game's entries and judge the first, as `search/ranking.py` does without the model, and with its weights.

import { namedIn } from "./game.js";
import { parse } from "./page.js";
import { parseQuery, understand } from "./understand.js";
import { wordsIn } from "./words.js";

const ASIDES = ["index", "note", "term"];
const UNSCORED = 1e-9; // a boost for what is looked up only to learn where it is
const sum = (values) => values.reduce((total, value) => total + value, 0);

// The index knows no positions, so the entries that have all of a phrase's words are read.
function holding(phrase, game, table) {
  const terms = (text) => wordsIn(text).map((word) => game.stem(word)).join(" ");
  const wanted = terms(phrase);
  const entries = new Set(game.index.search(wanted, { fields: ["all"], combineWith: "AND" }).map(({ id }) => game.passages[id][0]));
  const text = (number) => [...parse(game.html(table, number)).querySelectorAll(":scope > :is(header, .question, .answer, .prose) :is(h3, p, li, td)")].map((part) => part.textContent).join(" ");
  return (number) => entries.has(number) && (!wanted.includes(" ") || ` ${terms(text(number))} `.includes(` ${wanted} `));
}

// A test of an entry, or nothing if the field names nothing that we know.
function field(name, value, game) {
  if (name === "page") {
    const [, first, last = first] = value.match(/^(\d+)(?:[-–](\d+))?/) ?? [];
    return first && ((entry) => entry.pages.some((page) => page >= first && page <= last));
  }
  if (name === "kind") {
    const kind = wordsIn(value).join("-").replace(/^errata$/, "erratum").replace(/s$/, "");
    if (game.kinds.includes(kind)) return (entry) => entry.under.some((id) => game.subjects.get(id).kind === kind);
    return kind in game.rules.kinds && ((entry) => entry.kind === kind);
  }
  const named = [...game.names.find(wordsIn(value))].flatMap(({ aliases }) => aliases.map(({ subject }) => subject));
  const subjects = named.filter((id) => ["subject", game.subjects.get(id).kind].includes(name));
  return subjects.length > 0 && ((entry) => namedIn(entry).some((id) => subjects.includes(id)));
}

function narrow(parsed, game, table, kind) {
  const words = [...parsed.words];
  const tests = [(number) => number in game.tables[table.name].entries && (!kind || game.entries[number].kind === kind)];
  const searchable = (phrases) => phrases.filter((phrase) => wordsIn(phrase).length).map((phrase) => holding(phrase, game, table));
  tests.push(...searchable(parsed.phrases), ...searchable(parsed.excluded).map((holds) => (number) => !holds(number)));
  for (const [name, value] of parsed.fields) {
    const test = field(name, value, game);
    if (test) tests.push((number) => test(game.entries[number]));
    if (!test || !["kind", "page"].includes(name)) words.push(value);
  }
  return [words.join(" "), (number) => tests.every((test) => test(number))];
}

function candidates(query, game, isAllowed) {
  const subjects = query.subjects.map((id) => game.subjects.get(id).term);
  const found = game.index.search([...new Set([...query.terms, ...subjects])].join(" "), {
    boost: { heading: UNSCORED },
    boostTerm: (term) => (query.terms.includes(term) ? 1 : UNSCORED),
    bm25: { k: 1.2, b: 0.75, d: 0 },
  });
  // MiniSearch multiplies BM25 by the number of terms that matched, which `share` measures better.
  const scored = found.map(({ id, score, queryTerms, match }) => ({ row: id, bm25: score / queryTerms.length, match, subjects }));
  const best = [];
  for (const passage of scored.sort((one, other) => other.bm25 - one.bm25)) {
    if (isAllowed(game.passages[passage.row][0]) && best.push(passage) === game.rules.limits.by_words) break;
  }
  return best;
}

function weigh({ row, bm25, match, subjects }, best, query, game, table) {
  const [number, ...paragraphs] = game.passages[row];
  const { kind, edition } = game.entries[number];
  const isIn = (where) => (term) => Object.hasOwn(match, term) && match[term].includes(where);
  const share = (where) => sum(query.needs.filter(({ term, others }) => [term, ...others].some(isIn(where))).map(({ weight }) => weight)) / sum(query.needs.map(({ weight }) => weight));
  const measures = {
    words: bm25 / best,
    share: share("all"),
    heading: share("heading"),
    subject: subjects.some(isIn("heading")),
    edition: edition === query.edition ? 1 : (edition === table.edition) / 2,
    aside: ASIDES.includes(kind),
  };
  const score = sum(Object.entries(measures).map(([name, value]) => game.rules.weights[name] * value));
  const held = subjects.length ? subjects.filter(isIn("all")).length / subjects.length : 1;
  return { number, kind, paragraphs, score, share: measures.share, subjects: held, questionLength: game.questionLengths[row] };
}

function confidence(first, ranked, query, game) {
  if (!first) return "none";
  const { limits } = game.rules;
  const lead = first === ranked[0] ? Math.min(limits.most_lead, first.score - (ranked[1]?.score ?? 0)) : 0;
  const length = Math.log(Math.max(1, Math.min(limits.most_words, query.needs.length)));
  const passes = (test) => test.share * first.share + test.subjects * first.subjects + test.lead * lead + test.length * length >= test.needs;
  if (first.share <= limits.every_word && !passes(game.rules.weights.likely)) return "none";
  const missesThePoint = query.needs.length <= limits.few_words && first.share < 0.5 && query.needs.some(({ term, others }) => !game.holding.has(term) && !others.length);
  const isSpecialCase = query.needs.length <= limits.few_words && first.questionLength > limits.far_longer * query.needs.length && lead < limits.clear_lead;
  const standsOut = lead >= limits.least_lead && first.subjects > 0.5 && !ASIDES.includes(first.kind) && !missesThePoint && !isSpecialCase;
  return standsOut && passes(game.rules.weights.card) ? "answer" : "likely";
}

function ranking(typed, game, table, kind) {
  const parsed = parseQuery(typed, game);
  const [text, isAllowed] = narrow(parsed, game, table, kind);
  const query = understand(text, game);
  if (!query.needs.length) {
    const listed = parsed.fields.length ? Object.keys(game.entries).map(Number).filter(isAllowed) : [];
    return [query, listed.map((number) => ({ number, kind: game.entries[number].kind, paragraphs: [], score: 0, share: 1, subjects: 1 }))];
  }
  const found = candidates(query, game, isAllowed);
  const passages = found.map((passage) => weigh(passage, found[0].bm25, query, game, table)).sort((one, other) => other.score - one.score);
  const best = new Map();
  for (const passage of passages) {
    if (best.size >= game.rules.limits.always_kept && passage.score < passages[0].score - game.rules.limits.trailing) break;
    if (!best.has(passage.number)) best.set(passage.number, passage);
  }
  return [query, [...best.values()]];
}

// `hits` are in the order of force: one gives up its rank to what holds in its place at this table, and follows it.
export function rank(typed, game, table, kind) {
  let [query, ranked] = ranking(typed, game, table);
  if (kind && !ranked.some((hit) => hit.kind === kind)) [query, ranked] = ranking(typed, game, table, kind);
  const kept = ranked.filter((hit) => !kind || hit.kind === kind);
  const { entries } = game.tables[table.name];
  const hits = new Map();
  for (const hit of kept) {
    for (const number of entries[hit.number].order.filter((number) => number in entries && !hits.has(number))) {
      hits.set(number, { paragraphs: [], ...kept.find((own) => own.number === number), number, score: hit.score });
    }
  }
  const [first] = hits.keys();
  const judged = confidence(kept[0], ranked, query, game);
  const isForThisTable = judged === "answer" && first === kept[0].number && !entries[first].elsewhere;
  return { game, table, query, ranked, hits: [...hits.values()], confidence: judged === "answer" && !isForThisTable ? "likely" : judged };
}
