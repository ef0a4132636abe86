// Rank one game's entries and judge the first, as `search/ranking.py` does without the model, and with its weights.

import { namedIn } from "./game.js";
import { expandPages, parseQuery, truncated } from "./query.js";
import { understand } from "./understand.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);

function holding(phrase, game) {
  const terms = game.text.wordsIn(phrase).map((word) => game.stem(word));
  const entries = new Set(game.postings.rowsWith(terms).map((row) => game.passages[row][0]));
  return (number) => entries.has(number);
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
  const searchable = (phrases) => phrases.filter((phrase) => game.text.wordsIn(phrase).length).map((phrase) => holding(phrase, game));
  tests.push(...searchable(parsed.phrases), ...searchable(parsed.excluded).map((holds) => (number) => !holds(number)));
  for (const [name, value] of parsed.fields) {
    const test = field(name, value, game);
    if (test) tests.push((number) => test(game.entries[number]));
    if (!test || !["kind", "page"].includes(name)) words.push(value);
  }
  return [words.join(" "), (number) => tests.every((test) => test(number))];
}

function candidates(query, game, isAllowed) {
  const best = [];
  for (const [row, bm25] of game.postings.scores(query.terms)) {
    if (isAllowed(game.passages[row][0]) && best.push({ row, bm25 }) === game.rules.limits.by_words) break;
  }
  return best;
}

function weigh({ row, bm25 }, best, query, game, table) {
  const all = game.postings.texts[row];
  const [heading] = all.split("|");
  const subjects = query.subjects.map((id) => game.subjects.get(id).term);
  const [number, ...paragraphs] = game.passages[row];
  const { kind, edition } = game.entries[number];
  const isIn = (where) => (term) => where.includes(` ${term} `);
  const share = (where) => sum(query.needs.filter(({ term, others }) => [term, ...others].some(isIn(where))).map(({ weight }) => weight)) / sum(query.needs.map(({ weight }) => weight));
  const measures = {
    words: bm25 / best,
    share: share(all),
    heading: share(heading),
    subject: subjects.some(isIn(heading)),
    edition: edition === query.edition ? 1 : (edition === table.chosen) / 2,
    aside: game.rules.asideKinds.includes(kind),
  };
  const total = sum(Object.entries(measures).map(([name, value]) => game.rules.weights[name] * value));
  const scale = 10 ** game.rules.limits.decimals;
  const score = Math.round(total * scale) / scale;
  const held = subjects.length ? subjects.filter(isIn(all)).length / subjects.length : 1;
  return { number, kind, paragraphs, score, share: measures.share, subjects: held, questionLength: game.questionLengths[row] };
}

function confidence(first, ranked, query, game) {
  if (!first) return "none";
  const { limits } = game.rules;
  const lead = first === ranked[0] ? Math.min(limits.most_lead, first.score - (ranked[1]?.score ?? 0)) : 0;
  const length = Math.log(Math.max(1, Math.min(limits.most_words, query.needs.length)));
  const passes = (test) => test.share * first.share + test.subjects * first.subjects + test.lead * lead + test.length * length >= test.needs;
  if (first.share <= limits.every_word && !passes(game.rules.weights.likely)) return "none";
  const missesThePoint = query.needs.length <= limits.few_words && first.share < limits.half && query.needs.some(({ term, others }) => !game.holding.has(term) && !others.length);
  const isSpecialCase = query.needs.length <= limits.few_words && first.questionLength > limits.far_longer * query.needs.length && lead < limits.clear_lead;
  const standsOut = lead >= limits.least_lead && first.subjects > limits.half && game.rules.rulingKinds.includes(first.kind) && !missesThePoint && !isSpecialCase;
  return standsOut && passes(game.rules.weights.card) ? "answer" : "likely";
}

function ranking(typed, game, table, kind) {
  const parsed = parseQuery(truncated(typed, game.rules.most.query), game.patterns);
  const [text, isAllowed] = narrow(parsed, game, table, kind);
  const query = understand(text, game);
  if (!query.needs.length) {
    const listed = parsed.fields.length ? [...new Set(game.passages.map(([number]) => number))].filter(isAllowed) : [];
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

// A hit gives up its rank to what holds in its place at this table, and follows it.
export function inOrderOfForce(ranked, game, table) {
  const { entries } = game.tables[table.name];
  const numbers = new Set(ranked.flatMap((hit) => entries[hit.number].order));
  const byNumber = new Map(ranked.map((hit) => [hit.number, hit]));
  return [...numbers].filter((number) => number in entries).map((number) => byNumber.get(number) ?? { number, paragraphs: [] });
}

// `kept` are the ranked entries of this kind, and `hits` are those in the order of force.
export function rank(typed, game, table, kind) {
  const { most } = game.rules;
  if ([...typed].length > most.typed) {
    throw new Error(`A query may have at most ${most.typed.toLocaleString("en")} characters, of which ${most.query} are read. Ask one question.`);
  }
  let [query, ranked] = ranking(typed, game, table);
  if (kind && !ranked.some((hit) => hit.kind === kind)) [query, ranked] = ranking(typed, game, table, kind);
  const kept = ranked.filter((hit) => !kind || hit.kind === kind);
  const hits = inOrderOfForce(kept, game, table);
  const judged = confidence(kept[0], ranked, query, game);
  const isForThisTable = judged === "answer" && hits[0] === kept[0] && !game.tables[table.name].entries[kept[0].number].elsewhere;
  return { game, table, query, ranked, kept, hits, confidence: judged === "answer" && !isForThisTable ? "likely" : judged };
}
