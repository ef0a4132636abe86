// Read an army from what its player typed or pasted, as `briefing/armies.py` does.

import { repair } from "./spelling.js";

// The subjects named in a piece, and whether they are all that it says. A slip is mended only if they then are.
function within(piece, game) {
  const filler = new Set([...game.stopWords, ...game.rules.filler, ...game.kinds.flatMap((kind) => kind.split("-"))]);
  function read(words) {
    const found = [...game.names.find(words)];
    const isSpent = (word, at) => filler.has(word) || /\d/.test(word) || found.some(({ start, end }) => start <= at && at < end);
    return [found.flatMap(({ aliases }) => aliases.map(({ subject }) => game.subjects.get(subject))), words.every(isSpent)];
  }
  const written = game.text.wordsIn(piece);
  const asWritten = read(written);
  if (asWritten[1] || written.length > game.rules.most.wordsMended) return asWritten;
  const mended = read(written.map((word) => repair(word, game)));
  return mended[0].length && mended[1] ? mended : asWritten;
}

function readPiece(army, piece, opensLine, game) {
  const [found, isWhole] = game.named(piece).length ? [game.named(piece), true] : within(piece, game);
  for (const subject of found.filter((subject) => !army.subjects.has(subject))) {
    army.subjects.set(subject, [subject.id, subject.name].includes(piece) ? "" : piece);
  }
  if (!isWhole) army.unknown.add(piece);
  if (opensLine && (!isWhole || found.some(({ kind, id }) => kind === game.ownerKind && piece !== id))) army.troops.add(piece);
}

export function readArmy(typed, unknown, game) {
  const { characters, items } = game.rules.most;
  if ([...typed, ...unknown].join("").length > characters) throw new Error(`An army’s list may have at most ${characters.toLocaleString("en")} characters.`);
  const army = { subjects: new Map(), unknown: new Set(unknown.filter(Boolean)), troops: new Set() };
  for (const line of typed.flatMap((text) => text.split(/[\r\n]/)).map((line) => line.trim())) {
    const pieces = game.named(line).length ? [line] : line.split(game.patterns.armyBreak).map((piece) => piece.replace(game.patterns.armyCount, "").trim());
    pieces.filter(Boolean).forEach((piece, at) => readPiece(army, piece, !at, game));
  }
  if (Math.max(army.subjects.size, army.unknown.size) > items) throw new Error(`An army may have at most ${items} items. Make a briefing for each part of it.`);
  return army;
}
