// The shapes that the search scripts share. `copies/search_data.py` and `copies/search_rules.py` write the data.

/** @import { English } from "./english.js" */
/** @import { Normaliser } from "./words.js" */

/**
 * @typedef {object} Rules
 * @property {Record<string, number>} limits
 * @property {Record<string, number>} most
 * @property {Record<string, number>} letters
 * @property {Record<"ranking" | "likely", Record<string, number>>} weights
 * @property {{ shortest: number, longest: number, two_slips: number, candidates: number }} spelling
 * @property {string[]} asking Stems that only ask for a definition, such as "mean".
 * @property {string[]} spokenFillers Words to ignore, such as "okay".
 * @property {string[]} markingNames Stems that make a name of the common word before them, as in "the Just skill".
 * @property {string[]} asideKinds
 * @property {string[]} definingKinds
 * @property {string[][]} definingForms
 * @property {[string, string][]} arabicNumerals
 */

/** @typedef {{ start: number, end: number, aliases: { term: string, subject: string | null }[] }} Phrase */
/** @typedef {{ stopWords: Set<string>, commonTerms: Set<string>, isCompounding: boolean }} Language */

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {Normaliser} text
 * @property {English} english
 * @property {Record<string, RegExp>} patterns
 * @property {[string, RegExp][]} editionPatterns
 * @property {Map<string, Language>} languages The commonest first.
 * @property {Map<string, string>} words Each word with its stem, commonest first.
 * @property {Map<string, string>} wordLanguages
 * @property {Set<string>} nameWords
 * @property {Set<string>} stopWords
 * @property {Map<string, number>} holding Each term, with the number of rulings that have it.
 * @property {string[]} topics
 * @property {Map<string, { term: string }>} subjects
 * @property {Record<"find", (words: string[]) => Iterable<Phrase>>} names
 * @property {Record<"find", (words: string[]) => Iterable<Phrase>>} synonyms
 * @property {Record<number, { kind: string, edition: string }>} entries
 * @property {number[][]} passages Each begins with its entry's number.
 * @property {number[]} asked How many of each passage's first terms are its question.
 * @property {{ texts: string[] }} postings
 * @property {(word: string) => string} stem
 * @property {(word: string, language: string) => string} term
 * @property {(term: string) => number} weight
 * @property {(entry: number) => string} entryText
 */

/**
 * One keyword of the query.
 * @typedef {object} Need
 * @property {string} term
 * @property {string[]} others Other terms that count as this one, such as synonyms.
 * @property {number} weight
 * @property {string} typed The word as the reader wrote it.
 * @property {boolean} isName
 * @property {boolean} isNumber
 */

/**
 * @typedef {object} Query
 * @property {Need[]} needs
 * @property {string[]} terms A passage with any of these is a candidate.
 * @property {string[]} sequence The term of every word, in order.
 * @property {string[]} subjects The ids of the subjects that it names.
 * @property {boolean} isName It names a subject, and asks nothing more.
 * @property {boolean} wantsDefinition
 * @property {string} language
 * @property {string | null} edition
 * @property {string | null} repaired The query with its spelling corrected, if that changed it.
 */

/** @typedef {{ number: number, row: number, kind: string, score: number, measures?: Record<string, number> }} Hit */
/** @typedef {{ query: Query, ranked: Hit[], cited: number[], isAbsentRule?: boolean }} Ranking */

export {};
