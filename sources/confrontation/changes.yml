# Summaries, pairs and affected rulings are model-labelled.
format: 1

changes:
  2...3.5:
    topic/line-of-sight:
      summary: Seeing any part of the target is enough; Sizes are no longer compared.
      affects:
        - confrontation-flight-9553
        - confrontation-generic-effects-msw5
        - confrontation-fighter-size-svq7
        - confrontation-shooting-into-fray-846c
        - confrontation-magicians-in-fray-7nhr
        - confrontation-rhino-charge-2n65
    topic/firing:
      summary: Every marksman but artillery gains Assault Fire and Bull's-eye at no cost.
      affects:
        - confrontation-harassment-fdxc
        - confrontation-instinctive-shooting-pw53
    topic/rallying:
      summary: Rally in the strategic phase, on Courage or Discipline against 8. Touching a Fear-causing enemy, it always fails.
      affects:
        - confrontation-courage-tests-pqkd
        - confrontation-courage-tests-ztgd
        - confrontation-abominable-6xg2
        - confrontation-wave-fervor-v744
        - confrontation-earth-lovers-sk78
        - confrontation-courage-tests-j4bt
        - confrontation-courage-tests-r2q4
        - confrontation-courage-tests-wcfs
        - confrontation-fanaticism-w8cm
        - confrontation-fanaticism-4zh8
    topic/war-machines:
      summary: War machines get a new definition, which mentions the Weight pictogram and is cut off in the source.
      affects:
        - confrontation-movement-and-shooting-26jg
        - confrontation-movement-war-machines-zn93
        - confrontation-movement-war-machines-bxbb
    topic/perforating-artillery:
      summary: The shot hits everyone on its line, and no longer has to kill to carry on.
      old:
        - confrontation-artillery-and-rank-4h69
        - confrontation-armor-piercing-artillery-773p
      affects:
        - confrontation-shooting-into-fray-9gzk
        - confrontation-measurement-shooting-distances-jw7s
    topic/acquiring-spells:
      summary: Spells cost no AP. Their Intensities may total twice the magician's Power, or once for a Warrior Mage.
      old:
        - confrontation-allocation-spells-c67z
      affects:
        - confrontation-thermo-acceleration-6dr2
        - confrontation-resurrection-possessed-z6j8
        - confrontation-resurrection-possessed-q5qg
        - confrontation-scepter-atrocities-5bsd
        - confrontation-incarnation-k8w4
    topic/acquiring-miracles:
      summary: Miracles cost no AP. Their Fervors may total twice the Aspects, or once for a Warrior Monk.
      affects:
        - confrontation-resurrection-possessed-z6j8
        - confrontation-resurrection-possessed-q5qg
        - confrontation-incarnation-k8w4
        - confrontation-bitterness-4nm6
    skill/ambidextrous:
      summary: When the attack is an automatic failure, a defense die can now be traded for an attack die.
      old:
        - confrontation-ambidextrous-k83p
      affects:
        - confrontation-ambidextrous-5x97
        - confrontation-sustained-defense-zbs9
        - confrontation-sustained-defense-sz43
        - confrontation-survival-stone-nzkc
    skill/assault-fire:
      summary: Difficulty 4 instead of 7, for Characters and for marksmen who have the ability on their card.
    skill/bulls-eye:
      summary: Characters, and marksmen who have it on their card, keep their other actions when they use it.
    skill/charging-strength:
      summary: STR becomes X until the fighter's first combat of the turn ends, and this does not count in a Master Strike.
      affects:
        - confrontation-load-strength-4d5x
        - confrontation-flight-cvzh
        - confrontation-physical-prowess-d22x
        - confrontation-lames-dorsales-c45j
    skill/counter-attack:
      summary: "No declaring at +2 difficulty: any defense that beats the attack by two gives an attack die."
      old:
        - confrontation-counter-attack-72t8
        - confrontation-counter-attack-zqmm
      affects:
        - confrontation-sustained-defense-zbs9
        - confrontation-sustained-defense-sz43
        - confrontation-ambidextrous-k83p
        - confrontation-survival-stone-nzkc
    skill/fierce:
      summary: The fighter is removed when the phase ends, not the round, and is weakened until then.
      affects:
        - confrontation-scorpion-claws-2sjb
        - confrontation-pursuit-movement-bf7m
        - confrontation-guardian-angel-qzv8
        - confrontation-celestial-robes-3r9t
    skill/immortal:
      summary: An Immortal belongs to the people in its rank. With none, it can join any army on its path of Alliance.
      affects:
        - confrontation-elementals-3pwp
    skill/sequence:
      summary: An extra die costs one point of Attack and Defense, not two.
      old:
        - confrontation-acquisition-additional-dice-gr8s
      affects:
        - confrontation-guardian-angel-47cp
