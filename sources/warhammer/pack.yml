format: 1
name: Warhammer

editions:
  "8": {}

documents:
  summary-8:
    title: Warhammer 8th edition rules summary
    edition: "8"
    authority: community
    digest: digest/summary-8.digest.md
    caveats:
      - A player’s summary, not the publisher’s text. Its page numbers are those of the small rulebook.
    hash: da539d116bae
    sketch: >-
      7c196a bb5c45 f4abfb fc33b1 1314e0e 17a87ad 18325e5 1938f70 1c0669b 1c47271 1d67ca0 1ff0467 213473d 23ae056
      253eeda 25c73e4 264a812 2842f09 29a2c18 2a22d08 2ce1f07 2dd327b 2e58b6a 30c2c9e 380f083 3c4fd24 42a8282
      42f103c 47575d1 4886643 4b86bcd 4fd40ae 5058b3a 5232203 54463d7 546bb28 59e4db7 5b77d04 5edc7cf 63b5a9f
      665296e 684ad14 6d4148f 70685d0 70d8c31 74d67ef 7529955 76da1fa
    corrections:
      buildings: {kind: subject, old: deployed in buildings, new: topic/buildings, reason: The opening list has no title.}
      footnote: {kind: split, old: All page references, reason: A footnote to the whole summary.}
      footnote-kind: {kind: kind, old: All page references, new: note, reason: A footnote to the whole summary.}
      from-combat: {kind: wording, old: Break form combat, new: Break from combat, reason: A typing slip.}
      after: {kind: wording, old: afetr, new: after, reason: A typing slip.}
      pursuit-exception:
        kind: caveat
        old: Pursuers must stop
        new: The exception at the end of the last sentence is unclear in the source. Check the rulebook.

subjects:
  topic:
    buildings: {name: Buildings, words: [building], search: [garrison]}
    flee: {name: Fleeing, also: [Flee!], words: [flee]}
    reforms: {name: Reforms, also: [Reforms Types], words: [reform]}
    steadfast: {name: Rank Bonuses and Steadfast, also: [Rank bonus], words: [steadfast]}
    pursue: {name: Pursue, words: [pursue, pursuing]}
    overrun: {name: Overrun, words: [overrun, overrunning]}
    look-out-sir: {name: "Look out Sir!"}
    reminders: {name: Reminders, headings: [Don’t forget]}

synonyms:
  BSB: [battle standard bearer, battle standard]
  standard bearer: [banner, standard]
  close combat: [melee, hand-to-hand]
  model: [miniature, figure, guy, dude]
  unit: [regiment]
  character: [hero]
  flee: [run away, rout]
  table: [board]
  re-roll: [roll again]
