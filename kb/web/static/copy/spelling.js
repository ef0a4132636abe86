// Mend typing slips with the game's own words, by the rules of `search/spelling.py`.

import SearchableMap from "../vendor/searchable-map.js";

const [SHORTEST, LONGEST, TWO_SLIPS] = [3, 30, 8];
const dictionaries = new WeakMap();

// Two letters the wrong way round are one slip, where the edit distance counts two.
function near(word, dictionary, slips) {
  const found = new Map();
  const swaps = [...word].slice(1).map((_, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2));
  for (const [typed, cost] of [[word, 0], ...swaps.map((swapped) => [swapped, 1])]) {
    for (const [known, [rank, distance]] of dictionary.fuzzyGet(typed, slips - cost)) {
      if (distance + cost < (found.get(known)?.slips ?? Infinity)) found.set(known, { known, rank, slips: distance + cost });
    }
  }
  return [...found.values()];
}

export function repair(word, game) {
  const isOdd = word.length >= SHORTEST && word.length <= LONGEST && /^\p{L}+$/u.test(word);
  if (!isOdd || game.stopWords.has(word) || game.words.has(word)) return word;
  if (!dictionaries.has(game)) dictionaries.set(game, SearchableMap.from([...game.words.keys()].map((known, rank) => [known, rank])));
  const dictionary = dictionaries.get(game);
  const isKnownStem = game.holding.has(game.stem(word));
  let found = near(word, dictionary, word.length >= TWO_SLIPS ? 2 : 1);
  if (isKnownStem) found = found.filter(({ known }) => game.stem(known) === game.stem(word));
  else if (word.length <= SHORTEST + 1) found = found.filter(({ known }) => known.length > SHORTEST);
  if (word.length > SHORTEST && !isKnownStem && found.every(({ known }) => known.length <= word.length)) {
    const [finished] = [...dictionary.atPrefix(word)].sort((one, other) => one[1] - other[1]);
    if (finished) return finished[0];
  }
  const order = ({ known, slips, rank }) => ((slips * 2 + (known[0] !== word[0])) * 2 + (known.length < word.length)) * game.words.size + rank;
  return found.sort((one, other) => order(one) - order(other))[0]?.known ?? word;
}
