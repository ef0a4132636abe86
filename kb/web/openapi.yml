# The public JSON. `views/openapi.py` writes this out as OpenAPI 3.1, and tests/web/embedding/test_openapi.py holds that
# against real replies. To describe a new field or route, add a line.
#
# A field's value is TYPE or `TYPE - what it means`. TYPE is string, integer, number, boolean, day, anything, the name of
# a shape, `one of WORD...`, `list of TYPE`, `map of TYPE` or `TYPE or null`. A mapping is an object, and [MAPPING] a
# list of them. `extends` takes in another shape's fields. A field whose name ends in ? may be absent.

about: >-
  The public JSON of a rulings site. It needs no key. Ignore any field that you don't know, since later releases add
  some. A route that has a newer address answers with a redirect. A static site has the routes that need no query, ignores
  every query, and has /.json as /index.json.

parameters:
  ruling: A ruling's id, or ID@VERSION for a pinned text
  subject: A subject's id
  game: A game's id
  document: A document's key, or in a path KEY@VERSION
  event: In a path an event's key, and in a query GAME/EVENT
  edition: The edition being played, or `all`
  as_of: A day, as YYYY-MM-DD. The documents are given as they then stood
  kind: In a path a kind of subject, and in a query a kind of entry
  number: A rule's number
  page: A page's number
  chapter: A chapter's number
  rulebook: The edition whose rulebook it is
  old: An edition, or EDITION@VERSION
  new: The same, for the later side
  row: The id of a change
  only: "`flipped` leaves only the answers that were reversed"
  q: The query
  limit: How many results, up to 100
  a: A subject's id or name. A briefing takes it any number of times, also as a line of a list
  b: The same, for the other side
  url: The address of a ruling, rule or subject of this site
  maxwidth: In pixels
  maxheight: In pixels
  format: In a path a format's key, and for oEmbed only `json`
  day: A day, as YYYY-MM-DD
  since: The day to compare with
  has: A card's value, as `cost:3`

routes:
  /.json: {is: The games, query: &day [as_of, event], reply: {games: list of Game}}
  /search.json: {is: Search, query: &searching [q, game, edition, kind, limit, as_of, event], reply: Search}
  /suggest.json: {is: Subjects and questions for an unfinished query, query: *searching, reply: Suggestions}
  /r/{ruling}.json: {is: A ruling, query: &playing [edition, as_of, event], reply: RulingPage}
  /s/{subject}.json: {is: A subject and its rulings, query: *playing, reply: SubjectPage}
  /s/{subject}/page/{page}.json: {is: The rulings on one page of a subject, query: *playing, reply: RulingIds}
  /s/{subject}/card.json: {is: A subject in short, query: *playing, reply: {extends: Subject, rulings: list of string, mentions: integer}}
  /between.json: {is: The rulings that name two subjects, query: &sides [a, b, game, edition, as_of, event], reply: Between, missing: anything}
  /briefing.json: {is: The rulings that bear on two armies or decks, query: *sides, reply: Briefing}
  /new.json: {is: What is new on the site, query: *day, reply: {items: list of NewsItem}}
  /starred.json: {is: "Nothing, since only the browser knows its stars", reply: {}}
  /offline.json: {is: The games that a browser may save, reply: {games: list of string}}
  /e/{game}/{event}.json: {is: An event and its house rulings, reply: Event}
  /e/{game}/{event}/poster.json: {is: An event's name and link, reply: {name: string, url: string}}
  /g/{game}.json: {is: A game, query: *day, reply: {extends: Game, pages: map of list of integer - The cited pages of each rulebook}}
  /g/{game}/errata.json: {is: A game's errata, query: *day, reply: Entries}
  /g/{game}/errata/page/{page}.json: {is: One page of a game's errata, query: *day, reply: Entries}
  /g/{game}/new.json: {is: What is new in a game, query: *day, reply: GameNews}
  /g/{game}/new/page/{page}.json: {is: One page of what is new in a game, query: *day, reply: GameNews}
  /g/{game}/rulings.json: {is: The issued rulings that hold, query: *playing, reply: Issued}
  /g/{game}/rulings/all.json: {is: The issued rulings that hold, query: *playing, reply: Issued}
  /g/{game}/rulings/page/{page}.json: {is: One page of the issued rulings, query: *playing, reply: Issued}
  /g/{game}/index.json: {is: The rulebook's index, query: *day, reply: Entries}
  /g/{game}/glossary.json: {is: The glossary, query: *day, reply: Entries}
  /g/{game}/rule/{number}.json: {is: "A redirect to the rule, or the rules of several books that have the number", query: *playing, reply: Entries, missing: {extends: Error, "nearest?": list of Entry}}
  /g/{game}/format/{format}.json: {is: A format's ban list, query: [day, since, as_of, event], reply: FormatPage}
  /g/{game}/format/{format}/{day}.json: {is: A format's ban list on one day, query: [since], reply: FormatPage}
  /g/{game}/{kind}.json: {is: The A to Z of one kind of subject, query: [has, edition, as_of, event], reply: {subjects: list of ListedSubject}}
  /d/{game}/{document}.json: {is: A document and its entries, query: *day, reply: DocumentPage}
  /d/{game}/{document}/chapter/{chapter}.json: {is: The rulings of a chapter, query: *day, reply: RulingIds}
  /p/{game}/{rulebook}/{page}.json: {is: What cites a page of a rulebook or is printed on it, query: *playing, reply: RulebookPage}
  /diff/{game}/{old}...{new}.json: {is: A diff, query: [only, document], reply: {game: string, old: string, new: string, changes: list of Change, legality: list of DatedShift}}
  /diff/{game}/{old}...{new}/{row}.json: {is: One change of a diff, query: [document], reply: ChangePage}
  /oembed.json: {is: oEmbed for an address, query: [url, maxwidth, maxheight, format], reply: OEmbed}
  /r/{ruling}/oembed.json: {is: oEmbed for a ruling, query: &framing [maxwidth, maxheight, format, edition, as_of], reply: OEmbed}
  /s/{subject}/oembed.json: {is: oEmbed for a subject, query: *framing, reply: OEmbed}
  /embed/names.json: {is: Every subject's names, query: [game], reply: {games: map of map of list of string - By game and subject}}
  /health: {is: For monitors, reply: {status: one of ok, build: string}}
  /openapi.json: {is: This description, reply: map of anything}

shapes:
  Error:
    error: string - A message for the user

  Subject:
    id: string
    name: string
    kind: string
    names: list of string
    owners: list of string - Ids of subjects

  Entry:
    id: string - Permanent, and the same in every version
    kind: one of question erratum clarification rule card index term note
    game: string
    edition: string
    version: string or null
    document: string - The file's name
    document_title: string
    date: string or null - Its own, or else its document's
    counts_from: day or null - The day from which its version counts
    authority: one of official community house digest
    line: integer or null - Its first line in the file
    end_line: integer or null
    page: integer or null - Its page of a PDF
    section: list of string - The headings above it
    title: string or null - Its own heading, as printed
    number: string or null - A rule's number, as players cite it
    question_number: string or null
    subject: Subject or null - The first of its subjects
    subjects: list of Subject - Every subject that it is filed under
    text: string - The source's words
    reading: string or null - The text with the pack's corrections
    tables: list of list of list of string - Each table's rows of cells
    fields: map of string or null - A card's other values, by label
    amends: list of string - For an erratum, the ids of the entries whose wording it is about
    placement: one of applied printed placed or null
    amended_text: string or null - The text with its errata applied
    question: string or null
    answer: string or null
    verdict: one of yes no or null - It answers the entry's own question, and never a query
    operation: one of replace replace-part add remove amend or null
    old_wording: string or null
    new_wording: string or null
    pages: list of integer - Rulebook pages that it cites
    links: [{text: string, subject: string}]
    see: list of string - Ids that it points to, cites or bears on
    later: string or null - The id of a later ruling that asks the same about the same card
    status: one of current amended superseded withdrawn coming - In its own edition
    changes_on: day or null - The day on which a coming version changes or withdraws it
    caveats: list of string - What a reader must be told
    citation: string or null
    event: string or null - For a house ruling, GAME/EVENT
    overrides: list of string
    team: string or null - Who issued it
    reason: string or null - Why this version was made
    rules: list of string - The rule numbers that an issued ruling is about
    also_asked: list of string
    legality: list of Ban - For a card, what each list has said of it

  Ban:
    format: string or null
    status: one of banned restricted legal - Legal only where a list says so
    from: day or null - Its first day
    until: day or null - The day after its last
    detail: string or null - What the restriction is
    list: string - Whose list it is

  Shift: {subject: string or null, name: string, old: Ban or null, new: Ban or null}
  DatedShift: {extends: Shift, format: string or null, day: day}

  FormatPage:
    game: string
    format: string or null
    day: day
    cards: [{extends: Ban, subject: string or null, name: string}]
    since: day or null
    changes: list of Shift - From that day to this one
    lists: [{day: day or null, name: string, document: string}]

  StatusLine: {subject: string or null, format: string or null, name: string, status: string, level: string, remarks: string}
  Deck: {listed: list of StatusLine, unchecked: list of string}
  DeckCheck: {title: string, note: string, has_list: boolean, a: Deck, b: Deck}

  Ruling:
    extends: Entry
    standing?: one of in-force unconfirmed changed - In the edition being played
    errata: list of string
    overridden_by: list of string
    replaced_by: list of string
    replaces: list of string

  RulingPage:
    extends: Ruling
    url: string
    history: [{version: string, pin: string, date: string or null, text: string, "counts_from?": day or null, "reason?": string or null}]
    withdrawal: Withdrawal or null
    corrected_to: string or null - For a text from before a correction, the ID@PIN that has its words now
    parts: list of string - The rulings that it was split into
    related: list of string
    quotes: map of string - A quote for each kind of forum
    parent: string or null
    sub_rules: list of string
    cited_by: list of string

  Withdrawal: {day: day, reason: string or null}
  Entries: {entries: list of Entry}
  RulingIds: {rulings: list of string}
  Issued: {game: string, rulings: list of Ruling}

  SubjectPage:
    extends: Subject
    game: string
    unverified: boolean - No document confirms its name
    owns: list of string
    errata: list of Ruling
    rulings: list of Ruling
    mentions: list of Ruling - Other rulings that name it
    index: list of Entry
    meets: [{subject: string, rulings: integer}]

  ListedSubject:
    extends: Subject
    type: string or null - A card's type
    rulings: integer
    mentions: integer

  Search:
    confidence: one of answer likely none - With `answer`, the first result is the best match
    results: [{extends: Ruling, repeats: list of string}]
    missing: list of string - The query's telling words that the first result lacks
    searched_for: string or null - The mended query
    no_such_rule: string or null - A number that no book has. The results are then its neighbours
    facets: map of map of integer
    legality: [{game: string, title: string, subject: string or null, format: string or null, lines: list of StatusLine, note: string}]

  Suggestions:
    subjects: [{extends: Subject, matched: string, game: string, url: string, marks: list of string}]
    questions: [{id: string, url: string, question: string, heading: string, source: string, marks: list of string}]

  Between:
    a: Subject or null
    b: Subject or null
    results: list of Ruling
    apart: map of list of Ruling - Each subject's own rulings, where none names both

  Army:
    recognised: list of string - Ids of subjects
    unrecognised: list of string
    did_you_mean: map of list of string - Ids, by the unrecognised words

  Briefing:
    a: Army
    b: Army
    house_rulings: list of Ruling
    general: list of Ruling
    meetings: list of Ruling
    legality: DeckCheck or null - Both decks, against the list of the event's format
    items: [{extends: Subject, rulings: list of Ruling, mentions: list of string}]
    in_text: map of list of Ruling - By the unrecognised words that they have

  Event:
    id: string
    name: string
    game: string
    edition: string
    cut_off: day or null
    format: string or null
    rulings: list of Ruling

  Game:
    id: string
    name: string
    editions: list of string
    entries: map of integer - How many, by kind
    subjects: map of integer - How many, by kind
    documents: list of Document
    events: list of string

  Document:
    key: string
    title: string
    game: string
    edition: string
    version: string or null
    label: string - What pins this version
    date: string or null
    counts_from: day or null
    authority: one of official community house digest
    language: string
    file_name: string
    caveats: list of string
    latest: boolean

  DocumentPage:
    extends: Document
    withdrawn: string or null - Why it is kept only for its links
    followed: Followed or null
    date_is_fetched: boolean - Its date is that of its download
    is_offered: boolean - Its file may be downloaded
    entries: list of Entry
    skipped: [{line: integer, end_line: integer, rule: string}]

  Followed: {address: string, checked: string, had_this_version: boolean}
  RulebookPage: {game: string, rulebook: string, page: integer, entries: list of Entry, passages: list of Entry}

  NewsItem:
    key: string - Unique and lasting, except that a coming item gets another on its day
    day: string
    is_coming: boolean
    what: one of issued corrected withdrawn added updated listed
    game: string
    title: string
    url: string
    reason: string or null
    ruling: Entry or null
    document: Document or null

  GameNews: {items: list of NewsItem, pages: integer}

  Change:
    id: string
    type: one of changed added removed moved newly-addressed not-addressed
    old: list of string
    new: list of string
    subject: string or null
    summary: string or null
    reversed: boolean - A Yes became a No, or a No a Yes
    affects: list of string - Other old rulings that lean on the changed rule

  ChangePage:
    extends: Change
    old_entries: list of Entry
    new_entries: list of Entry
    quotes: map of string

  OEmbed:
    version: one of 1.0
    type: one of rich
    title: string
    provider_name: string
    provider_url: string
    html: string - An iframe
    width: integer
    height: integer
