format: 1
name: Dark Age

editions:
  "1.1": {}

documents:
  faq-1-1:
    title: Dark Age FAQ and core rules revisions
    edition: "1.1"
    date: 2013-01-27
    digest: digest/faq-1-1.digest.md
    hash: 5ec00f7b61c2
    sketch: >-
      340001 54fddb 86ac27 abbbdd d1937d e0ac69 f37c67 f886f2 fc33b1 102019d 1404018 146b22a 150146c 1ca8b18 2163385
      264a812 267bee3 279339e 2937d50 2c4a94c 2ce1f07 304ae28 307cada 329bf30 32bae7d 34c6b96 34e0af4 36586d6
      38e62f3 3943f9b 39f0906 3c89296 42f103c 453f746 4aece12 4b72006 4f9fb82 530ea15 54463d7 5524638 56165de
      590c103 5b77d04 613e70a 63c1a46 64c19c1 67a7e85 6d4e7ce
    corrections:
      stream: {kind: heading, old: SPRAY(SP)/STEAM(ST) ATTACKS, new: Spray (SP)/Stream (ST) Attacks, reason: The text below it says “Stream”.}
      malfunction: {kind: subject, old: Malfunction (MAL), new: topic/malfunction, reason: The questions have no headings.}
      coherency: {kind: subject, old: squad voluntarily, new: topic/squad-coherency, reason: The questions have no headings.}
      arc: {kind: subject, old: Is an Arc Attack, new: topic/arc-attacks, reason: The questions have no headings.}
      blast: {kind: subject, old: for a Blast Weapon, new: topic/blast-weapons, reason: The questions have no headings.}
      spray: {kind: subject, old: an elevated unit, new: topic/spray-and-stream, reason: The questions have no headings.}
      reach-page:
        kind: caveat
        old: (X) represents
        new: The source says page 8, but lists this between pages 27 and 29. It probably means page 28.

subjects:
  topic:
    malfunction: {name: Malfunction, also: [MAL], search: [misfire]}
    squad-coherency: {name: Squad Coherency, also: [Out of Coherency, Coherency]}
    arc-attacks: {name: Arc Attacks, also: [Arc weapon]}
    blast-weapons: {name: Blast Weapons}
    spray-and-stream:
      name: Spray and Stream Attacks
      headings: [Spray(SP)/Steam(ST) Attacks]
      also: [Spray/Stream, Spray Attack, Stream Attack, Spray, Stream]
    template-weapons: {name: Template Weapons, also: [Area of Effect (AOE) Weapons], search: [AOE, area of effect]}
    threat-zone: {name: Threat Zone, also: [Targeting Priorities - Threat Zone, Target Priority, Targeting Priority]}
    leaders: {name: Leaders, also: [Leaders Take Charge]}
    dying-units: {name: Dying Units, also: [Dying, Dying Counter]}
    full-cover: {name: Full Cover, headings: [Cover]}
    cover: {name: Cover Modifiers}
    casting: {name: Casting, also: [TN Spell, Assault Spell]}

synonyms:
  unit: [model, miniature, figure, guy, dude]
  shoot: [ranged assault, ranged attack, shot, firing, fire]
  melee: [close assault, close combat, brawl, hand-to-hand]
  base-to-base: [base contact, B2B]
  target number: [TN, to hit]
  HP: [hit points, health]
  AP: [action points]
