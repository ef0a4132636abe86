// Read an army or a deck from what its player pasted, as `briefing/armies.py` does.

import { namesIn } from "./lists.js";

/** @typedef {import("./recognising.js").Subject} Subject */
/** @typedef {import("./recognising.js").Recogniser} Recogniser */

export class Army {
  /** @type {string[]} The list as it is shown for editing. */
  lines = [];
  /** @type {Map<Subject, string>} Each recognised subject, with the list's words for it, or "" if those are its name. */
  found = new Map();
  /** @type {Map<string, Subject[]>} Each name that was not recognised, with the subjects that it may mean. */
  unknown = new Map();
  /** @type {Map<string, string>} Each troop's name, with the skills that were entered for it. */
  troops = new Map();
  /** @type {string[]} The accepted suggestions that still apply: each a subject's id, a space, and the list's words. */
  meant = [];
  /** @type {Map<string, { spelled: string, subjects: Subject[] }>} Each name read so far, by its key. */
  #read = new Map();

  /**
   * @param {string} side
   * @param {URLSearchParams} parameters
   * @param {Recogniser} recogniser
   */
  constructor(side, parameters, recogniser) {
    const values = (/** @type {string} */ ending) => parameters.getAll(side + ending);
    this.recogniser = recogniser;
    this.game = recogniser.game;
    this.leftOut = values("_not");
    this.choices = new Set(values("_means"));
    this.skills = new Map(values("_troop").map((troop, at) => [troop, values("_skills")[at] ?? ""]));
    const lists = [...values(""), ...values("_list")];
    const { characters } = recogniser.rules.most;
    if ([...lists, ...values("_unknown"), ...this.skills.values()].join("").replaceAll("\r", "").length > characters) {
      throw new Error(`A list may have at most ${characters.toLocaleString("en")} characters.`);
    }
    for (const text of lists.map((list) => list.trim()).filter(Boolean)) {
      for (const line of text.split(/\r\n?|\n/)) this.#addLine(line.trim());
    }
    for (const words of values("_unknown")) this.#addUnknown(words.trim());
  }

  get subjects() {
    return [...this.found.keys()].filter(({ id }) => !this.leftOut.includes(id));
  }

  /** @param {string} text */
  #key(text) {
    return this.game.text.nameKey(text);
  }

  /** @param {string} line */
  #addLine(line) {
    const subject = this.game.subjects.get(line);
    if (subject) {
      this.lines.push(this.game.named(subject.name).length === 1 ? subject.name : subject.label);
      if (!this.found.has(subject)) this.found.set(subject, "");
      this.#checkSize();
      return;
    }
    this.lines.push(line);
    const [first] = this.#addNames(line);
    if (first) this.#addTroop(first);
  }

  /** @param {string} words */
  #addUnknown(words) {
    if (!words || this.#read.has(this.#key(words))) return;
    this.lines.push(words);
    this.#note(words, []);
  }

  /** @param {string} line */
  #addNames(line) {
    const listed = namesIn(line, this.game).filter((text) => !this.recogniser.saysNothing(text));
    for (const text of listed) {
      if (this.#read.has(this.#key(text))) continue;
      const subjects = this.recogniser.subjects(text);
      this.#note(text, subjects.length ? subjects : this.#accepted(text));
    }
    return listed;
  }

  /**
   * Records a name as found, or as unknown if it has no subjects.
   * @param {string} text
   * @param {Subject[]} subjects
   */
  #note(text, subjects) {
    this.#read.set(this.#key(text), { spelled: text, subjects });
    for (const subject of subjects.filter((subject) => !this.found.has(subject))) {
      const isOwnName = [subject.name, subject.label].some((name) => this.#key(name) === this.#key(text));
      this.found.set(subject, isOwnName ? "" : text);
    }
    if (!subjects.length) this.unknown.set(text, this.recogniser.suggestions(text));
    this.#checkSize();
  }

  /**
   * The suggestions that the player accepted for these words. One that has since been left out no longer counts.
   * @param {string} text
   */
  #accepted(text) {
    const accepted = [];
    for (const choice of this.choices) {
      const [id] = choice.split(" ");
      const subject = this.game.subjects.get(id);
      if (!subject || choice !== `${id} ${text}` || this.leftOut.includes(id)) continue;
      accepted.push(subject);
      this.meant.push(choice);
    }
    return accepted;
  }

  /**
   * Treats a line's first name as a troop, whose skills the player can enter, unless it is a subject of another kind.
   * @param {string} text
   */
  #addTroop(text) {
    const { spelled = text, subjects = [] } = this.#read.get(this.#key(text)) ?? {};
    const unit = subjects.find(({ kind }) => kind === this.game.ownerKind);
    const troop = unit?.name ?? spelled;
    if ((subjects.length && !unit) || !this.recogniser.rules.hasTroops || this.troops.has(troop)) return;
    const skills = this.skills.get(troop) || this.skills.get(spelled) || "";
    this.troops.set(troop, skills);
    this.#addNames(skills);
  }

  #checkSize() {
    const { items } = this.recogniser.rules.most;
    if (Math.max(this.found.size, this.unknown.size) > items) throw new Error(`A list may have at most ${items} items. Make a briefing for each part of it.`);
  }
}
