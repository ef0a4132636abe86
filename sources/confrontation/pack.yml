format: 1
name: Confrontation

editions:
  "2": {}
  "3": {}
  "3.5": {rulebook: "3"}

kinds:
  skill: {name: Skills, headings: [abilities, competences]}
  miracle: {name: Miracles, headings: [miracles], cues: [miracle]}
  special-ability: {name: Special abilities, headings: [special capacities, special rules], cues: [ability, virtue]}
  experience-card: {name: Experience cards, headings: [experience cards]}
  fighter: {name: Fighters, headings: [characters, units], owns: true}
  expansion: Expansions

documents:
  faq-2:
    title: Confrontation 2 FAQ
    edition: "2"
    date: 2003-12-24
    digest: digest/faq-2.digest.md
    caveats:
      - Machine-translated from French. Names vary, and “Not.” means No.
    hash: 3f046afe7092
    sketch: >-
      2a923 6cc99 7e638 88004 14f90d 15788a 16fcb6 19de40 1afced 1dd0d6 1e4156 2433ba 24a0ff 3111f4 31999e 32e222
      366e85 3b19b5 44c931 46c06f 475590 48f1cc 4e62c5 5160a1 538013 54fddb 583541 58cc8d 59b264 5a84de 5bbbe4
      5e0f96 5e26f1 622214 648b07 654320 68885c 68c30e 716b0b 75e7ab 7a5e05 7ebf81 7f1654 814509 815723 88b2e1
      8ac2f0 8bf6d9

  changes-3-5:
    title: Confrontation 3.5 rule changes
    edition: "3.5"
    index_edition: "3"
    digest: digest/changes-3-5.digest.md
    hash: 04d301d9d85d
    sketch: >-
      1156d6 12d20a 14f90d 54fddb b81667 cb3459 dbe385 f56a27 fc33b1 ffe9b3 11f8f8e 12318fc 127e9ce 137361f 14981c2
      1542e44 175293e 1823701 19fd8a0 1a942a0 1d41b76 1d88c5d 1f16b00 2224330 22ac7fa 235574b 23a0e66 23c9ea2
      23e1592 2c4b1f3 2ce1f07 2d2aadf 2e07f71 2e30ff7 2ff5de8 3636f8a 3878827 38b1b10 3ecfdef 402545f 42f103c
      43feb0e 45245c9 458eeb9 489b605 4956d11 49de00f 4a97c87
