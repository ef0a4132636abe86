// The search page, put together as `search.html` has it, from rulings that the same templates rendered.

import { all, el } from "../dom.js";
import { kindOf, loadGame, more } from "./game.js";
import { highlight } from "./highlight.js";
import { answerFromLists, filtered, groupElement } from "./legality.js";
import { address } from "./page.js";
import { inOrderOfForce, rank } from "./rank.js";
import { matchingSubjects } from "./suggest.js";
import { announce, games, parameters, remembered, tableOf } from "./playing.js";

function changed(changes) {
  const kept = { ...Object.fromEntries(parameters), play: "", ...changes };
  return `?${new URLSearchParams(Object.entries(kept).filter(([, value]) => value))}`;
}

const chips = (className, links) => links.length > 0 && el("ul", { className }, ...links.map((link) => el("li", {}, link)));
const chip = (href, label, small, isCurrent) => el("a", { href, ariaCurrent: isCurrent ? "true" : null }, `${label} `, el("small", {}, String(small)));

function result({ number, paragraphs, found }, shown, isCard) {
  const entry = found.game.element(found.table, number, shown, isCard ? "card" : "html");
  all(":scope > :is(.question, .answer, .prose), :scope > .face > .prose", entry).forEach((part) => highlight(part, found.game, found.query));
  if (!paragraphs.length) return entry;
  const blocks = all(":scope > .prose :is(p, li, tr)", entry);
  blocks.forEach((block, at) => (block.hidden = !paragraphs.includes(at)));
  const href = address(found.game.entries[number].url);
  const links = more(href, `Part of a longer text: read all ${blocks.length} paragraphs`);
  const show = el("a", { href: `${href}#show` }, "Show the players");
  show.dataset.matched = paragraphs.join();
  links.append(" ", show);
  entry.querySelector(".prose").after(links);
  return entry;
}

function listed(hits, isOneGame, shown) {
  return hits.flatMap((hit, at) => {
    const { game } = hit.found;
    const heading = !isOneGame && game !== hits[at - 1]?.found.game;
    const group = heading && el("h2", { className: "group" }, `${game.name} `, el("a", { href: changed({ game: game.id }) }, "Search only this game"));
    return [group, result(hit, shown, false)];
  });
}

function facets(rankings, kind) {
  const kinds = rankings.flatMap(({ ranked }) => ranked.map((hit) => hit.kind));
  const count = (name) => kinds.filter((other) => other === name).length;
  const commonestFirst = [...new Set(kinds)].sort((one, other) => count(other) - count(one));
  const each = commonestFirst.map((name) => chip(changed({ kind: name }), rankings[0].game.rules.kinds[name], count(name), name === kind));
  return (each.length > 1 || kind) && chips("chips facets", [chip(changed({ kind: "" }), "All", kinds.length, !kind), ...each]);
}

function limitOf(rules) {
  const asked = parameters.get("limit") || String(rules.defaultLimit);
  if (!/^\d{1,9}$/.test(asked)) throw new Error("The limit must be a whole number.");
  return Math.max(1, Math.min(Number(asked), rules.most.results));
}

// The best of all the games, with each game's together and the best game first.
function grouped(every, limit) {
  const best = [...every].sort((one, other) => other.score - one.score).slice(0, limit);
  const hits = [...new Set(best.map(({ found }) => found))].flatMap((found) => {
    const own = best.filter((hit) => hit.found === found);
    return inOrderOfForce(own, found.game, found.table).map((hit) => ({ ...hit, found }));
  });
  return hits.slice(0, limit);
}

function asked(typed, template) {
  const box = template.content.firstElementChild;
  box.querySelector(".typed").textContent = typed;
  return box;
}

function listsOn(query, rankings, isOneGame) {
  return rankings.flatMap(({ game, table }) => {
    const lists = game.tables[table.name].legality;
    const titled = (group) => (isOneGame ? group : { ...group, title: `${game.name}: ${group.title}` });
    return answerFromLists(query, game, lists).map((group) => groupElement(titled(group), game, lists, address));
  });
}

// With `is:banned`, the game is searched as if its table had only the entries on those cards.
function rankAt(typed, game, table) {
  const whole = game.tables[table.name];
  const [rest, cards] = filtered(typed, whole.legality);
  if (!cards) return rank(typed, game, table, parameters.get("kind"));
  const entries = Object.entries(whole.entries).filter(([number]) => game.entries[number].under.some((subject) => cards.has(subject)));
  const narrowed = Object.assign(Object.create(game), { tables: { [table.name]: { ...whole, entries: Object.fromEntries(entries) } } });
  return { ...rank(rest, narrowed, table, parameters.get("kind")), game };
}

function page(typed, rankings, isOneGame, templates) {
  const [kind, { rules }] = [parameters.get("kind"), rankings[0].game];
  // Beside a game that has an answer, another game's near misses are noise.
  const sure = rankings.filter(({ confidence }) => confidence !== "none");
  const confidence = isOneGame ? rankings[0].confidence : sure.length ? "likely" : "none";
  const every = (sure.length ? sure : rankings).flatMap((found) => found.kept.map((hit) => ({ ...hit, found })));
  const limit = limitOf(rules);
  const hits = grouped(every, limit);
  const fromLists = [typed, hits[0]?.found.query.repaired].map((query) => (query ? listsOn(query, rankings, isOneGame) : [])).find((groups) => groups.length);
  if (fromLists) {
    const others = confidence === "none" ? [] : [el("h2", { className: "group" }, "Cards and rulings"), ...listed(hits, isOneGame, new Set())];
    return [el("h1", { className: "state" }, "From the ban lists"), ...fromLists, ...others];
  }
  const { length } = [...typed];
  const begun = length >= rules.shortestBegun ? matchingSubjects(typed, rankings.map(({ game }) => game), rules.most.chips) : [];
  const named = confidence === "none" ? rankings.flatMap(({ game, query }) => query.subjects.map((id) => game.subjects.get(id))) : [];
  const subjects = begun.length ? begun : named.sort((one, other) => (one.id > other.id) - (one.id < other.id)).slice(0, rules.most.chips);
  const [repaired, shown, hasCard] = [hits[0]?.found.query.repaired, new Set(), confidence === "answer"];
  const isAbsentRule = hits[0]?.found.isAbsentRule;
  const missing = confidence === "likely" ? hits[0].found.missing : [];
  const top = [
    el("h1", { className: `state is-${confidence}` }, isAbsentRule ? "No such rule" : rules.confidences[confidence]),
    length > rules.most.query && el("p", { className: "notice" }, `Only the first ${rules.most.query} characters were searched for.`),
    repaired && el("p", { className: "repaired" }, "Searched for ", el("b", {}, repaired)),
    missing.length > 0 && el("p", { className: "missing" }, "Not in the first ruling: ", el("b", {}, missing.join(", "))),
    chips("chips", subjects.map((subject) => chip(subject.url, `All on ${subject.name}`, kindOf(subject)))),
  ];
  if (confidence === "none") {
    const nearest = hits.length > 0 ? [el("h2", { className: "group" }, isAbsentRule ? "Nearest numbers" : "Nearest rulings"), ...listed(hits, isOneGame, shown)] : [];
    const advice = isAbsentRule ? templates.noSuchRule : hits.length > 0 ? templates.readOn : templates.noResults;
    return [...top, advice.content, kind && more(changed({ kind: "" }), "Search every kind of ruling"), ...nearest];
  }
  return [
    ...top,
    hasCard && asked(typed, templates.asked),
    hasCard && result(hits[0], shown, true),
    isOneGame && hits.length > (hasCard ? 1 : 0) && el("h2", { className: hasCard ? "group" : "hidden" }, hasCard ? "Other rulings" : "Results"),
    facets(sure, kind),
    ...listed(hits.slice(hasCard ? 1 : 0), isOneGame, shown),
    every.length > hits.length && limit < rules.most.results && more(changed({ limit: rules.most.results }), "Show more"),
  ];
}

export async function build(main) {
  const typed = (parameters.get("q") ?? "").trim();
  const asked = parameters.get("game") || remembered || "all";
  const id = asked !== "all" ? asked : games.length === 1 ? games[0] : "";
  // A game with no edition means all of them, except at an event.
  const last = tableOf(id, id ? parameters.get("edition") : "");
  const table = parameters.has("game") && !parameters.has("edition") && !last.event ? tableOf(id, "") : last;
  document.querySelector("form.search").elements.q.value = typed;
  announce(table);
  if (!typed || !games.length) return;
  const templates = {
    readOn: main.querySelector("#read-on"),
    noResults: main.querySelector("#no-results"),
    noSuchRule: main.querySelector("#no-such-rule"),
    asked: main.querySelector("#asked"),
  };
  document.title = `${typed} – ${document.querySelector(".brand").textContent}`;
  const waiting = el("h1", { className: "state" }, "Searching…");
  main.replaceChildren(waiting);
  const ids = id ? [id] : games;
  const loads = await Promise.allSettled(ids.map(async (game) => loadGame(game)));
  const held = loads.filter(({ value }) => value).map(({ value }) => value);
  waiting.textContent = "Can’t search";
  if (!held.length) throw loads[0].reason;
  const rankings = held.map((game) => rankAt(typed, game, id ? table : tableOf(game.id, "")));
  const missing = ids.filter((_, at) => !loads[at].value);
  const notice = missing.length > 0 && el("p", { className: "notice alert" }, `Not searched, because not saved on this device: ${missing.join(", ")}.`);
  main.replaceChildren(...[notice, ...page(typed, rankings, Boolean(id), templates)].filter(Boolean));
}
