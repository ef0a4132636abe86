// Subjects and questions for a query that is still being typed.

import { loadGame } from "./game.js";
import { address } from "./page.js";
import { rank } from "./rank.js";
import { tableOf } from "./playing.js";
import { truncated } from "./query.js";

// Subjects with a name in which these words begin. Main names and whole starts come first.
export function matchingSubjects(typed, games, limit) {
  const matches = games.flatMap((game) => {
    const plain = (text) => ` ${game.text.plainWords(text).join(" ")}`;
    const wanted = plain(truncated(typed, game.rules.most.query));
    return [...game.subjects.values()].flatMap((subject) =>
      subject.names.flatMap((name) => {
        const at = wanted.trim() ? plain(name).indexOf(wanted) : -1;
        return at < 0 ? [] : [{ ...subject, game: game.name, matched: name, order: (at > 0) * 2000 + (name !== subject.name) * 1000 + name.length }];
      }),
    );
  });
  const sorted = matches.sort((one, other) => one.order - other.order || (one.matched > other.matched) - (one.matched < other.matched));
  return sorted.filter((match) => sorted.find(({ id }) => id === match.id) === match).slice(0, limit);
}

export async function suggest(typed, id, edition) {
  if (id === "all") return { subjects: [], questions: [] }; // every game's index is too much to fetch for a guess
  const game = await loadGame(id);
  const last = /\p{L}$/u.test(typed) ? game.text.plainWords(typed).at(-1) : "";
  const finished = last && !game.words.has(last) && [...game.words.keys()].find((word) => word.startsWith(last));
  const table = tableOf(id, edition);
  const { hits, confidence } = rank(finished ? typed.slice(0, -last.length) + finished : typed, game, table, "question");
  const shown = confidence === "none" ? [] : hits.slice(0, game.rules.most.suggestedQuestions);
  const { entries } = game.tables[table.name];
  return {
    subjects: matchingSubjects(typed, [game], game.rules.most.suggestedSubjects),
    questions: shown.map(({ number }) => ({ ...entries[number].suggestion, url: address(game.entries[number].url) })),
  };
}
