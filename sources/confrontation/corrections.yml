format: 1

documents:
  faq-2:
    corrections:
      introduction: {kind: heading, old: Introduction a la methode, new: Introduction, reason: Left in French.}
      armies: {kind: heading, old: Composition des armees, new: Army composition, reason: Left in French.}
      identifying: {kind: heading, old: Identification des figurines, new: Identifying miniatures, reason: Left in French.}
      approach: {kind: heading, old: Approach Jet, new: Approach roll, reason: French “jet” is a roll of the dice.}
      re-rolls: {kind: heading, old: Standard cards and activation of figures, new: Reserve cards and activation, reason: The contents list has “cards in reserve”.}
      scrum: {kind: heading, old: Line of sight in the scrum, new: Line of sight in a fray, reason: French “mêlée” is a fray.}
      levels: {kind: heading, old: Altitude stops, new: Altitude levels, reason: French “palier” is a level.}
      running: {kind: heading, old: The race, new: Running, reason: French “course” is running.}
      charge: {kind: heading, old: Load, new: Charge, reason: French “charge” was taken in its other sense.}
      fleeing: {kind: heading, old: Leak, new: Fleeing, reason: French “fuite” was taken in its other sense.}
      firing: {kind: heading, old: Le tir, new: Firing, reason: Left in French.}
      combat: {kind: heading, old: Body to body, new: Hand-to-hand combat, reason: “Corps à corps” was translated word for word.}
      initiative: {kind: heading, old: Test d'Initiative, new: Initiative test, reason: Left in French.}
      forced-disengagement: {kind: heading, old: Withdrawal in force, new: Disengagement in force, reason: The text below it says “Disengagement”.}
      skills: {kind: heading, old: Competences, new: Skills, reason: Left in French.}
      leadership: {kind: heading, old: Commandment, new: Leadership, reason: French “commandement” is the Leadership skill.}
      master-strike: {kind: heading, old: Stroke of genius, new: Master Strike, reason: “Coup de maître” was taken as an idiom.}
      charging-strength: {kind: heading, old: load strength, new: Charging strength, reason: French “charge” was taken in its other sense.}

      charge-ranges: {kind: wording, old: load spans, new: charge ranges, reason: French “charge” was taken in its other sense.}
      jump-with-charge: {kind: wording, old: combined with a load, new: combined with a charge, reason: French “charge” was taken in its other sense.}
      after-charging: {kind: wording, old: after loading, new: after charging, reason: French “charge” was taken in its other sense.}
      it-flees: {kind: wording, old: it is leaking, new: it flees, reason: French “fuir” was taken in its other sense.}
      disengaged: {kind: wording, old: untapped wants to tap, new: disengaged wants to engage, reason: Translated with the words of a card game.}
      engage-creature: {kind: wording, old: charge or tap the, new: charge or engage the, reason: Translated with the words of a card game.}
      rhino-engaged: {kind: wording, old: charged or tapped, new: charged or engaged, reason: Translated with the words of a card game.}
      simply-engaged: {kind: wording, old: simply tapped, new: simply engaged, reason: Translated with the words of a card game.}
      offering-engaged: {kind: wording, old: been tapped or, new: been engaged or, reason: Translated with the words of a card game.}
      tyrant-engagements: {kind: wording, old: "his taps, but", new: "his engagements, but", reason: Translated with the words of a card game.}
      tyrant-charges: {kind: wording, old: his taps are, new: his engagements are, reason: Translated with the words of a card game.}
      pursuit: {kind: wording, old: movement of prosecution, new: pursuit movement, reason: French “poursuite” was taken in its legal sense.}
      turns: {kind: wording, old: several laps, new: several turns, reason: French “tour” was taken in its other sense.}
      which-rolls: {kind: wording, old: Which jets, new: Which rolls, reason: French “jet” is a roll of the dice.}
      counter-attack: {kind: wording, old: Tale-Attack, new: Counter-Attack, reason: “Contre” was misread as “conte”.}
      unparried: {kind: wording, old: his unpaired attacks, new: his unparried attacks, reason: French “parer” is to parry.}
      all-unparried: {kind: wording, old: All unpaired attacks, new: All unparried attacks, reason: French “parer” is to parry.}
      flyer: {kind: wording, old: steering wheel, new: flying fighter, reason: French “volant” was taken in its other sense.}
      arrow-flight: {kind: wording, old: the theft of, new: the flight of, reason: French “vol” was taken in its other sense.}
      stunned: {kind: wording, old: RINGED, new: STUNNED, reason: French “sonné” was taken in its other sense.}
      water-mastery: {kind: wording, old: Waterbending, new: to master the Water element, reason: Translated with the words of a cartoon.}
      cannot-twice: {kind: wording, old: cannot cannot, new: cannot, reason: The word is repeated across a page break.}
      prowess-2: {kind: wording, old: 4 to 6 6.5, new: 4 to 6, reason: The lower bound of the next row slid up.}
      prowess-3: {kind: wording, old: to 8.5 9, new: 6.5 to 8.5, reason: The lower bounds slid up a row.}
      prowess-4: {kind: wording, old: "to 11\t4", new: "9 to 11\t4", reason: The lower bound slid up a row.}
      moon-6: {kind: wording, old: STUNNED 6 to 10, new: "STUNNED.\n6 to 10", reason: Two result bands ran together.}
      moon-16: {kind: wording, old: opponent. 16 to 20, new: "opponent.\n16 to 20", reason: Two result bands ran together.}
      moon-21: {kind: wording, old: Disengage. 21 and, new: "Disengage.\n21 and", reason: Two result bands ran together.}
      kithairin-saar: {kind: gloss, old: est une Ombre, new: Kithairin Saar is a Shadow., reason: Left in French; the English is ours.}

      rallying-starts: {kind: split, old: must attempt to rally the moment, reason: "The paragraphs on rallying stand apart, as edition 3.5 changes them and not the rest."}
      rallying-subject: {kind: subject, old: must attempt to rally the moment, new: topic/rallying, reason: These paragraphs are about rallying.}
      rallying-ends: {kind: split, old: ignore all forms of Fear, reason: The text goes back to Courage tests.}
      blower-examples: {kind: split, old: When a Blower uses, reason: The examples are about the whole ability and not the last answer.}
      killyox-staff: {kind: link, old: staff on its own, new: skill/war-staff, reason: A War Staff is meant.}
      mercenary-staff: {kind: link, old: form a staff, new: skill/war-staff, reason: A War Staff is meant.}
      elemental-crown: {kind: unlink, old: Elemental crown, reason: "A symbol on the card, not the creature."}
      fire-upkeep: {kind: see, old: upkeep of the Fire Elemental, new: three gems must be spent, reason: The question quotes the timing that this erratum changes.}

      reinforcement:
        kind: caveat
        old: is unable to charge it
        new: This sentence seems to have lost a negation in translation. The miniature may well have to be placed outside charge range.
      courage-bonuses:
        kind: caveat
        old: only if he is within Command range
        new: “Cannot … only if” in the first paragraph is a French turn of phrase. It means that he can benefit only if he is within range.
      long-jump-example:
        kind: caveat
        old: "4. be a success"
        new: The last sentence of the example is cut off in the source.
      crevasse:
        kind: caveat
        old: crevasse or a precipice
        new: The sentence on crevasses has lost its verb in the source.
      perfection-cut-off:
        kind: caveat
        old: If fighter benefits
        new: This answer is cut off in the source. The same question is answered in full just after it.
      symbiotic-armor:
        kind: caveat
        old: protect Razheem from any
        new: This Yes is about the cause of the kill. The answer before it says that the armour stops only the first kill.
      defense-example:
        kind: caveat
        old: "When defending, a"
        new: The second example is a Defense roll, yet the source adds its result to Initiative.

  changes-3-5:
    corrections:
      line-of-sight: {kind: misprint, old: LINE EF SIGH+, new: Line of Sight, reason: Garbled by OCR.}
      activation: {kind: misprint, old: ΔC+ΙVΔ+ΙΞη ΡΗΔSE, new: Activation Phase, reason: Garbled by OCR.}
      fear: {kind: misprint, old: ΗΗΕ INFLUENCE DF FEAR, new: The Influence of Fear, reason: Garbled by OCR.}
      definition: {kind: misprint, old: DEFII, new: Definition, reason: "Only the start survived OCR, so the rest is our guess."}
      artillery: {kind: misprint, old: PERF⊡R∆+ING ΔR+ILLERY, new: Perforating Artillery, reason: Garbled by OCR.}
      army: {kind: misprint, old: BUILDING ΔΠ ΔRMY, new: Building an Army, reason: Garbled by OCR.}
      abilities: {kind: misprint, old: ABILI+IES, new: Abilities, reason: Garbled by OCR.}
      ambidextrous: {kind: misprint, old: AMBIDEX+REIUS, new: Ambidextrous, reason: Garbled by OCR.}
      assault-fire: {kind: misprint, old: ΔSSAUL+ FIRE, new: Assault Fire, reason: Garbled by OCR.}
      counter-attack: {kind: misprint, old: СЕШП+ЕК-Д++ДСК, new: Counter-attack, reason: Garbled by OCR.}
      immortal: {kind: misprint, old: IMMER+AL, new: Immortal, reason: Garbled by OCR.}
      the-attacker: {kind: wording, old: t he attacker, new: the attacker, reason: A stray space.}
      caption: {kind: skip, old: used during Assault fire, reason: A picture's caption that repeats the Bull's-eye rule.}
      cut-off:
        kind: caveat
        old: Weight pictograms
        new: The new sentence is cut off in the source.
      measuring:
        kind: caveat
        old: "Measuring distances, assaults"
        new: This page lies in the chapter on Fear, so the number may be a misprint.
