// One game's data, as `copies/search_data.py` wrote it: its index, its names, and its rulings as they are shown.

import { all, el } from "../dom.js";
import { stem } from "../vendor/porter2.js";
import { English } from "./english.js";
import { address, fetchText, parse } from "./page.js";
import { games } from "./playing.js";
import { forToday } from "./variants.js";
import { Postings } from "./postings.js";
import { unpack } from "./unpack.js";
import { Normaliser, singular } from "./words.js";

const loaded = new Map();

export function loadGame(id) {
  if (!games.includes(id)) throw new Error(`There is no game “${id}” here. Choose one beside the search box.`);
  if (!loaded.has(id)) {
    const loading = fetchText(`offline/${id}/search.txt`).then(unpack).then((text) => new Game(JSON.parse(text)));
    loaded.set(id, loading);
    loading.catch(() => loaded.delete(id));
  }
  return loaded.get(id);
}

class Phrases {
  constructor(rows, form) {
    Object.assign(this, { rows: new Map(rows), form });
    this.longest = rows.reduce((most, [phrase]) => Math.max(most, phrase.split(" ").length), 0);
  }

  // The start, end and meanings of each phrase among these words, the longest first and without overlaps.
  *find(words) {
    const forms = words.map(this.form);
    for (let start = 0; start < forms.length; start++) {
      for (let end = Math.min(forms.length, start + this.longest); end > start; end--) {
        const aliases = this.rows.get(forms.slice(start, end).join(" "));
        if (!aliases) continue;
        yield { start, end, aliases: aliases.map(([term, subject]) => ({ term, subject })) };
        start = end - 1;
        break;
      }
    }
  }
}

const compiled = ([name, { source, flags }]) => [name, new RegExp(source, flags)];

function indexed({ stopWords, commonTerms, stems, isCompounding }) {
  return { stopWords: new Set(stopWords), commonTerms: new Set(commonTerms), stems: new Map(stems), isCompounding };
}

class Game {
  constructor(data) {
    Object.assign(this, data, data.game);
    this.tables = forToday(data.tables, data.coming);
    this.patterns = Object.fromEntries(Object.entries(data.rules.patterns).map(compiled));
    this.editionPatterns = data.rules.editionPatterns.map(compiled);
    this.text = new Normaliser(this.patterns, data.rules.folds);
    this.words = new Map(data.words); // commonest first, each with the stem that the build gave it
    this.holding = new Map(data.holding);
    this.stopWords = new Set(data.rules.stopWords);
    this.subjects = new Map(data.subjects.map((subject) => [subject.id, { ...subject, url: address(subject.url) }]));
    this.names = new Phrases(data.names, singular);
    this.synonyms = new Phrases(data.synonyms, (word) => this.stem(word));
    this.english = new English(data.english, data.rules.spellingVariants);
    this.languages = new Map(data.languages.map((language) => [language.code, indexed(language)]));
    this.wordLanguages = new Map(data.wordLanguages);
    this.nameWords = new Set(data.nameWords);
    this.definitions = new Map(data.definitions);
    this.repeats = new Map(data.repeats);
    this.rows = new Map(Object.keys(data.entries).map((number) => [Number(number), []]));
    data.passages.forEach(([number], row) => this.rows.get(number).push(row));
    this.postings = new Postings(data.index, data.rules.bm25);
  }

  stem(word) {
    return this.words.get(word) ?? (/^\p{L}+$/u.test(word) ? stem(word) : word);
  }

  // As `Corpus.term` has it: an unknown word of another language than English is cut by letters.
  term(word, language) {
    if (language === "en") return this.stem(word);
    const known = this.languages.get(language).stems.get(word);
    if (known || !/^\p{L}+$/u.test(word)) return known ?? word;
    const { shortestStem, longestEnding } = this.rules.letters;
    for (let length = word.length; length >= Math.max(shortestStem, word.length - longestEnding); length--) {
      if (this.holding.has(word.slice(0, length))) return word.slice(0, length);
    }
    return word;
  }

  entryText(number) {
    return this.rows.get(number).map((row) => this.postings.texts[row]).join("");
  }

  weight(term) {
    return Math.log((this.size + 1) / ((this.holding.get(term) ?? 0) + 0.5)) / Math.log((this.size + 1) / 0.5);
  }

  // The subjects that this is the id, the label or a name of.
  named(text) {
    const nameKey = (name) => this.text.nameKey(name);
    this.keys ??= [...this.subjects.values()].map((subject) => [subject, nameKey(subject.label), subject.names.map(nameKey)]);
    const key = nameKey(text);
    const exact = this.subjects.get(text) ?? this.keys.find(([, label]) => label === key)?.[0];
    return exact ? [exact] : this.keys.filter(([, , names]) => key && names.includes(key)).map(([subject]) => subject);
  }

  // The numbers of the rulings that count at a table and pass the test, in the documents' order.
  rulings(table, test) {
    const numbers = Object.keys(this.tables[table.name].entries).map(Number);
    return numbers.filter((number) => this.entries[number].kind !== "index" && test(this.entries[number]));
  }

  html(table, number, form = "html") {
    return this.tables[table.name].entries[number][form].map((line) => this.lines[line]).join("\n");
  }

  // `shown` holds the ids that the page has so far, so that one erratum is not repeated under each of its rulings.
  element(table, number, shown, form) {
    const entry = parse(this.html(table, number, form));
    for (const erratum of all(".beside.erratum", entry)) {
      const { href } = erratum.querySelector("a");
      if (shown.has(erratum.dataset.ruling)) erratum.replaceWith(more(href, "Its erratum is the one shown above"));
      shown.add(erratum.dataset.ruling);
    }
    return entry;
  }

  offerSubjects(datalist) {
    const labels = [...this.subjects.values()].map((subject) => subject.label).sort();
    datalist.replaceChildren(...labels.map((value) => el("option", { value })));
  }
}

export const more = (href, text) => el("p", { className: "more" }, el("a", { href }, text));

export const kindOf = (subject) => subject.kind.replaceAll("-", " ");

export const namedIn = (entry) => [...entry.under, ...entry.mentions];
