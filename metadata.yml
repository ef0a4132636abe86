title: Rulings
description: The FAQs and errata of tabletop games. Each document stays its publisher's.
# One short query can take gigabytes. Use the canned queries, or run your own on a copy of the file.
allow_sql: false

databases:
  kb:
    title: Tables behind the rulings site
    description: Built from the library. Start with entries, or download the file and run your own SQL.
    tables:
      games:
        description: One row a game.
        label_column: name
      editions:
        description: Each game's editions, oldest first by position. `rulebook` is the edition whose book its page numbers refer to.
        label_column: id
        facets: [game]
      documents:
        description: One row a version of a FAQ or errata sheet. Position is its place in its game. Versions of one document share a key, and the one in force on the day of the build has latest = 1. One with an event holds that event's house rulings. One that is withdrawn is kept only for its links.
        label_column: title
        facets: [game, authority]
        columns:
          is_issued: 1 for a version of one ruling of a rules team. Its key is the ruling's id, and its title the team's name. A withdrawal is a version with no entry.
          reason: Why the team corrected or withdrew the ruling.
      entries:
        description: One question with its answer, one erratum, one clarification, and so on, in one version of a document.
        label_column: id
        facets: [game, edition, kind, verdict, status]
        columns:
          id: The ruling's permanent id, the same in every version. Its page is /r/ and then the id.
          text: The whole entry, in the source's words.
          reading: The same with the game pack's corrections, where it has any.
          verdict: Yes or no, only where the answer is plainly one of them.
          status: Within its own edition. Amended means that an erratum bears on it.
          section: The headings above it, outermost first.
      subjects:
        description: Skills, spells, artefacts, fighters and topics, across editions.
        label_column: name
        facets: [game, kind]
      kinds:
        description: The kinds of subject that each game can have.
      names:
        description: Every name of each subject. Main, also and word names are linked in text; search names are only searched for.
        facets: [use]
      owners:
        description: Who a heading says an artefact or ability belongs to.
      links:
        description: The subjects that each entry is under, and those that it mentions, with the words that do so.
        facets: [relation]
      topics:
        description: The entries that are in a topic's chapter, or use its words, with no link to it.
        facets: [relation]
      pointers:
        description: The rulings that an entry points to, that an erratum bears on, or that a house ruling overrides.
      pages:
        description: The rulebook pages that each entry cites.
        facets: [rulebook]
      printed_pages:
        description: The pages that each passage of a rulebook is printed on, by the book's own numbers.
      rule_numbers:
        description: The numbers by which each version of a rulebook is cited. A section's has no parent, and leads to its first entry.
      card_fields:
        description: Each card's cost, type and other values.
        facets: [label]
      errata:
        description: What each erratum does, with the old and new wording where the source gives them.
        facets: [edition, operation]
      changes:
        description: One row of a diff, between two editions or between neighbouring versions of a document.
        facets: [game, type, reversed]
      change_rulings:
        description: The old, new and possibly affected rulings of each change.
        facets: [role]
      legality:
        description: Each card's status in a format, from its first day until the day after its last.
      ban_lists:
        description: The lists of each format, and the days from which they count.
      redirects:
        description: Ids that lead to another ruling, such as a digest's once its original is held.
      skipped_lines:
        description: The lines of each file that are in no entry, and the rule that left them out.
        facets: [rule]
      synonyms:
        description: Groups of words that search treats as one.
      files: {hidden: true, description: The original files that the site offers.}
      layouts: {hidden: true, description: "Each entry's paragraphs, styles and links, for its page."}
      later_layouts: {hidden: true, description: The layouts that hold from the first day of a coming version.}
      former_entries: {hidden: true, description: The texts that pinned links keep from before a correction.}
      passages: {hidden: true, description: The units of search.}
      terms: {hidden: true, description: "For each game, as JSON, how many rulings hold each search term."}
      words: {hidden: true, description: "Each game's vocabulary as JSON, with the language of each word and the words that are names."}
      vectors: {hidden: true, description: Sentence embeddings by the hash of their text.}
      unembedded: {hidden: true, description: Texts that still need an embedding.}
      game_revisions: {hidden: true, description: A mark for each game that changes with any of its rows.}
      subject_revisions: {hidden: true, description: "The same for each game's subjects, with their order."}
      version_revisions: {hidden: true, description: The same for each version of a document.}
      icons: {hidden: true, description: The icons that are made from the site's logo.}
      build: {hidden: true, description: What this database was built from and the site's public settings.}
    queries:
      rulings_about:
        title: Rulings that name a subject
        description: Type any of its names.
        sql: |-
          select distinct e.id, e.edition, l.relation, e.kind, e.text
          from names n join links l on l.subject = n.subject join entries e on e.number = l.entry
          join documents d on d.number = e.document
          where n.name = :name collate nocase and e.status in ('current', 'amended')
          order by l.relation desc, d.game, d.position, e.number
      errata_by_page:
        title: Errata in page order
        sql: |-
          select e.edition, (select min(page) from pages where entry = e.number) as page, e.title, x.operation,
                 x.old_wording, coalesce(x.new_wording, e.text) as new_wording, e.id
          from errata x join entries e on e.number = x.erratum
          where e.status = 'current' order by e.edition, page
      most_mentioned:
        title: The subjects that other rulings mention most
        sql: |-
          select s.game, s.name, s.kind, count(distinct e.id) as rulings
          from links l join subjects s on s.id = l.subject join entries e on e.number = l.entry
          where l.relation = 'mentions' group by s.id order by rulings desc limit 100
      repaired:
        title: Entries whose wording a game pack corrects
        sql: select id, text, reading from entries where reading is not null
      flipped:
        title: Answers that changed between Yes and No
        sql: |-
          select c.game, c.old, c.new, r.ruling from changes c join change_rulings r on r.change = c.number
          where c.reversed and r.role = 'new'
