// Subjects and questions for a query that is still being typed.

import { loadGame } from "./game.js";
import { address } from "./page.js";
import { rank } from "./rank.js";
import { tableOf } from "./playing.js";
import { plainWords } from "./words.js";

// Subjects with a name in which these words begin. Main names and whole starts come first.
export function matchingSubjects(typed, game, limit) {
  const wanted = ` ${plainWords(typed).join(" ")}`;
  const matches = [...game.subjects.values()].flatMap((subject) =>
    subject.names.flatMap((name) => {
      const at = wanted.trim() ? ` ${plainWords(name).join(" ")}`.indexOf(wanted) : -1;
      return at < 0 ? [] : [{ ...subject, game: game.name, matched: name, order: (at > 0) * 2000 + (name !== subject.name) * 1000 + name.length }];
    }),
  );
  const sorted = matches.sort((one, other) => one.order - other.order);
  return sorted.filter((match) => sorted.find(({ id }) => id === match.id) === match).slice(0, limit);
}

export async function suggest(typed, id, edition) {
  if (id === "all") return { subjects: [], questions: [] }; // every game's index is too much to fetch for a guess
  const game = await loadGame(id);
  const last = /\p{L}$/u.test(typed) ? plainWords(typed).at(-1) : "";
  const finished = last && !game.words.has(last) && [...game.words.keys()].find((word) => word.startsWith(last));
  const { hits, confidence } = rank(finished ? typed.slice(0, -last.length) + finished : typed, game, tableOf(id, edition), "question");
  const questions = (confidence === "none" ? [] : hits.slice(0, 5)).map(({ number }) => game.entries[number]);
  return {
    subjects: matchingSubjects(typed, game, 4),
    questions: questions.map(({ title, url }) => ({ question: title, heading: game.name, url: address(url) })),
  };
}
