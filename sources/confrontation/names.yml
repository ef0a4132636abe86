# Names are model-labelled. Those under `search` include the French ones, which no document here confirms.
format: 1

subjects:
  skill:
    ambidextrous: {name: Ambidextrous, search: [Ambidextre]}
    assault-fire: {name: Assault Fire, also: [Assault firing], search: [Tir d'assaut]}
    bane: {name: Bane, also: [Blight, Scourge], search: [Fléau]}
    being-of-darkness: {name: Being of Darkness, also: [Dark Beings], search: [Être des Ténèbres], unverified: true}
    bravery: {name: Bravery, search: [Bravoure]}
    brutish-charge: {name: Brutish Charge, also: [Bestial Charge, Beastly Charge, Beast Charge], search: [Charge bestiale], unverified: true}
    bulls-eye: {name: Bull's-eye, search: [Visée]}
    charging-strength:
      name: Charging Strength/X
      also: [load strength, charge STR, charging STR, Charge Force, Force in charge]
      search: [Force en charge]
      headings: [load strength, Charging strength]
    consciousness: {name: Consciousness, also: [Awareness], search: [Conscience], unverified: true}
    counter-attack: {name: Counter-attack, search: [Contre-attaque, riposte]}
    devotion: {name: Devotion, search: [Dévotion]}
    fanaticism: {name: Fanaticism, also: [Fanatic], search: [Fanatisme]}
    fierce: {name: Fierce, also: [Relentless], search: [Acharné]}
    flight: {name: Flight, search: [Vol, Flying, flyer]}
    hard-boiled: {name: Hard-boiled, also: [Tough Guy, Badass, Bad Badass, Tough-ass], search: [Dur à cuire]}
    harassment: {name: Harassment, search: [Harcèlement]}
    hardened: {name: Hardened, also: [Seasoned, Battled], search: [Aguerri], unverified: true}
    immortal: {name: Immortal, search: [Immortel]}
    immunity: {name: Immunity, search: [Immunité]}
    instinctive-shooting: {name: Instinctive Shooting, search: [Instinctive Firing, Tir instinctif]}
    leadership: {name: Leadership, also: [Commandment, Command], search: [Commandement]}
    leap: {name: Leap, also: [Bond]}
    living-dead: {name: Living-dead, also: [Undead], search: [Mort-vivant], unverified: true}
    loyal: {name: Loyal, also: [Oath], search: [Féal]}
    martyr: {name: Martyr}
    master-strike: {name: Master Strike, also: [Stroke of genius, Masterstroke, Master Move], search: [Coup de maître]}
    mutagenic: {name: Mutagenic, also: [Mutagen, Mutagène], unverified: true}
    reinforcement: {name: Reinforcement, search: [Renfort]}
    righteous: {name: Righteous, also: [Just], search: [Juste], unverified: true}
    scout: {name: Scout, also: [Pathfinder], search: [Éclaireur]}
    sequence: {name: Sequence/X, also: [Chain], search: [Enchaînement]}
    sharp-shooter: {name: Sharp Shooter, also: [Sniper], search: [Tireur d'élite], unverified: true}
    speed: {name: Speed, search: [Rapidity, Rapidité]}
    spirit-of-x: {name: Spirit of X, also: [Spirit of an Element], search: [Esprit de X]}
    stateless: {name: Stateless Person, also: [Stateless], search: [Apatride]}
    swashbuckler: {name: Swashbuckler, search: [Bretteur, Fencer]}
    thick-brute: {name: Thick Brute, search: [Brute épaisse, Brutal]}
    toxic: {name: Toxic, search: [Toxique]}
    unstoppable: {name: Unstoppable, also: [Irrepressible, Irstopable]}
    vivacity: {name: Vivacity, also: [Liveliness, Quickness], search: [Vivacité], unverified: true}
    war-cry: {name: War Cry, also: [Battlecry], search: [Cri de guerre], unverified: true}
    war-fury: {name: War Fury, search: [Furie guerrière]}
    war-staff: {name: War Staff, also: [General Staff], search: [État-major]}
    warrior-mage: {name: Warrior Mage, also: [Warrior-Mages], search: [Guerrier-mage]}
    warrior-monk: {name: Warrior Monk, also: [Monk-Warrior], search: [Moine-guerrier]}

  spell:
    animate-undead: {name: Animate Undead, also: [Animate the Living Dead], search: [Animation de mort-vivant]}
    arcanum-iv: {name: "Arcanum IV: the Emperor", also: [Arcane IV, Arcanum IV]}
    blood-bitter: {name: Blood Bitterness, also: [Blood Bitter, Bloodthirsty]}
    carrier-wind: {name: Carrier Wind, also: [Wind Carrier, Carrying Wind], search: [Vent porteur]}
    chthonian-jaw: {name: Chthonian Jaw, also: [Chthonic Jaws], search: [Mâchoire chthonienne]}
    courteous-enslavement: {name: Courtois Enslavement, also: [Courteous Enslavement]}
    dispel: {name: Dispel, also: [Dissipation]}
    elemental-wall:
      name: Fire/Earth Wall
      also: [Wall of Fire, Wall of Earth, Earth Wall, Fire Wall, Elemental Wall]
      search: [Mur de Feu, Mur de Terre]
    fire-elemental: {name: Invocation of Fire Elemental}
    firework-gem: {name: Firework Gem, also: [Artifice Gem], search: [Gemme d'artifice]}
    flight-of-the-soul: {name: Flight of the Soul, also: [Soul Soar, Soul Flight, Soul Soaring], search: [Envol de l'âme]}
    flow-of-absolute-nullity: {name: Flow of Absolute Nullity, also: [Flux of Absolute Nullity], search: [Flux de nullité absolue]}
    gust: {name: Gust, also: [Flurry, Rafale]}
    hecates-arrow: {name: Hecate's Arrow, also: [Arrow of Hecate], search: [Flèche d'Hécate]}
    illusion-of-the-rat-god: {name: Illusion of the Rat God, also: [Rat God's Illusion], search: [Illusion du dieu Rat]}
    incandescent-cloud: {name: Incandescent Cloud, also: [Searing Swarm], search: [Nuée incandescente]}
    insanity-pheromones: {name: Insanity Pheromones, also: [Pheromones of Insanity]}
    landslide: {name: Landslide, also: [Terry Landslide, Leyslide, Telluric Slide], search: [Glissement tellurique]}
    law-of-retaliation: {name: Law of Retaliation, also: [Talion Law], search: [Loi du talion]}
    mana-arc: {name: Mana Arc, also: [Mana Bow, Arc of Mana, Arc de Mana]}
    may-the-light-keep-you:
      name: May the Light keep you
      also: [Let the Light Guard You, May the Light Guard you]
      search: [Que la Lumière te garde]
    mortal-litany: {name: Mortal Litany, also: [Deadly Litany], search: [Litanie mortelle]}
    pillar-of-energy: {name: Pillar of Energy, also: [Energy Pillar], search: [Pilier d'énergie]}
    rejection: {name: Rejection, also: [Reject], search: [Rejet]}
    rhino-charge: {name: Rhino Charge, search: [Charge du rhinocéros]}
    summon-morbid-puppet:
      name: Summon Morbid Puppet
      also: [Morbid Puppet Summon, Summoning of Morbid Puppet, Summon of Morbid Puppet]
      search: [Invocation de Pantin morbide]
    summoning-elementals: {name: Summoning Elementals, search: [Invocation d'Élémentaire]}
    the-light-speaks-my-voice:
      name: The Light Speaks My Voice
      also: [Light Speaks My Voice, The Light Carry My Voice]
      search: [La Lumière porte ma voix]
    thermo-acceleration: {name: Thermo-Acceleration, also: [Heat Acceleration]}
    thermo-destruction: {name: Thermo-Destruction, also: [Heat Destruction]}
    whisper-of-pain: {name: Whisper of Pain, also: [Whisper of Sorrows], search: [Murmure des douleurs]}

  miracle:
    dogmatic-perfection: {name: Dogmatic Perfection, search: [Perfection dogmatique]}
    kingdom-of-the-martyrs: {name: Kingdom of the Martyrs, also: [Kingdom of Martyrs], search: [Royaume des martyrs]}
    occult-knighthood: {name: Occult Knighthood, also: [Occult Dubbing], search: [Adoubement occulte]}
    protection-of-uren: {name: Protection of Uren, also: [Uren's Protection], search: [Protection d'Uren]}
    steadfast-bulwark: {name: Steadfast Bulwark, also: [Unbreakable Rampart], search: [Rempart inébranlable]}

  artefact:
    adornment-of-the-condemned: {name: Adornment of the Condemned, also: [Doomed Adornment, Condemned Adornment], search: [Parure du condamné]}
    allmoon-armor: {name: Allmoon Armor, also: [Armor of Allmoon, Allmoon Armour], search: [Armure d'Allmoon]}
    amber-saber: {name: Amber Saber, also: [Saber d'Ambre], search: [Sabre d'ambre, Amber Sabre]}
    bag-of-ossicles: {name: Bag of Ossicles, also: [Bag of Bones], search: [Sac d'osselets]}
    banner-of-the-lion: {name: Banner of the Lion, also: [Lion Standard], search: [Bannière du Lion]}
    banner-of-yllia: {name: Banner of Yllia, also: [Yllia's Banner], search: [Bannière d'Yllia]}
    broom-of-zoukhoi: {name: Broom of Zoukhoï, also: [Balai de Zoukhoï, Zoukhoï's Broom], unverified: true}
    cape-of-reptation: {name: Cape Reptation, search: [Cape de reptation, Cloak of Reptation]}
    cruelle: {name: Cruelle, also: [Cruel]}
    crystalline-prisms:
      name: Set of Crystalline Prisms
      also: [Crystal Prism Game, Crystal Prism Set, Prism Game]
      search: [Jeu de prismes cristallins]
    griffin-armor: {name: Griffin Armor, search: [Armure du Griffon]}
    grim-reapers-eye: {name: Grim Reaper's Eye, also: [Eye of the Grim Reaper], search: [Œil de la Faucheuse]}
    howling-toga: {name: Howling Toga, also: [Howling Robe], search: [Toge hurlante]}
    matchstick-bombs: {name: Matchstick Bombs, also: [smoke wick bomb], search: [Bombes à mèche]}
    musket-of-the-wolf: {name: Musket of the Wolf, also: [Wolf Matchlock], search: [Mousquet du Loup]}
    orb-of-power: {name: Orb of Power, also: [Power Orb], search: [Orbe de puissance]}
    predators-mark: {name: Predator's Mark, also: [Mark of the Predator], search: [Marque du prédateur]}
    sacred-weapons-of-yllia: {name: Sacred Weapons of Yllia, also: [Yllia's Sacred Weapons], search: [Armes sacrées d'Yllia]}
    scepter-of-nocturnal-sacrifice:
      name: Scepter of Nocturnal Sacrifice
      also: [Staff of Nocturnal Sacrifice, Nocturnal Sacrifice Staff]
      search: [Sceptre du sacrifice nocturne]
    shadow-talisman: {name: Shadow Talisman, also: [Talisman of Shadows], search: [Talisman des ombres]}
    valor-of-endymion: {name: Valor of Endymion, also: [Endimyon's Value, value of Endymion]}

  special-ability:
    amok-bane: {name: Fléau Amok, also: [Amok Bane]}
    life-thieves: {name: Life Thieves, also: [Lifestealers], search: [Voleurs de vie]}
    veil-of-soot: {name: Veil of Soot, also: [Soot Veil], search: [Voile de suie]}

  equipment:
    aspic: {name: Aspic, also: [Asp]}
    dorsal-blades: {name: Dorsal Blades, also: [Lames Dorsales, Back Blades]}
    sacred-armor: {name: Sacred armor, also: [Holy Armor, Sacred Armour], search: [Armure sacrée]}
    sacred-weapons: {name: Sacred weapons, also: [Holy Weapons], search: [Armes sacrées]}
    steam-and-naphtha:
      name: Steam and naphtha equipment
      also: [Dwarven Steam Engines and Goblin Naphtha Engines, Steam equipment, Naphtha equipment, steam gear, Pressure roll]
    sword-axes: {name: Sword-axes, search: [Épées-haches]}

  fighter:
    amok-killers: {name: Amok Killers, also: [Tueurs Amok]}
    alderan: {name: Alderan, also: ["Alderan, Skull Warrior"]}
    arkeon-sanath: {name: Arkeon Sanath, also: [Arkeon]}
    asgarh: {name: Asgarh, also: [Asgahr, "Asgahr, Pack Leader", "Asgarh, Pack Leader"]}
    babayagob: {name: Babayagob, also: [La Babayagob]}
    biopsist: {name: Biopsist, also: [Biopsists, Biopsisist], search: [Biopsiste]}
    cairn: {name: Cairn the Apostle, also: ["Cairn the Apostle, Second Incarnation"]}
    cyanhur: {name: Cyanhur, also: ["Cyanhur, the Dagger of the Rat God"]}
    danu-warriors: {name: Warriors of Danu, also: [Danu Warrior, Spasm Warrior]}
    dawn-warriors: {name: Dawn Warriors, also: [Warriors of the Dawn]}
    dwarf-armored-tank: {name: Dwarf Armored Tank, also: [Dwarf Tank, Dwarf Chariot, Dwarf Armoured Tank], search: [Char blindé nain]}
    dwarf-bomber: {name: Dwarf Bomber, also: [Dwarf Bugger], search: [Bombardier nain]}
    elementals: {name: Elementals}
    enoch: {name: Enoch the Elementalist, also: [Enoch]}
    executioner: {name: The Executioner, also: [Executor], search: [L'Exécuteur]}
    goblin-blower: {name: Goblin Blower, also: [Goblin Blowers, Blower, Breather], search: [Souffleur gobelin]}
    hirh-karn: {name: Hirh-Karn the Enraged, also: [Hirh-Karn the Raging, Hirh-Karn]}
    inquisition-templars: {name: Templars of the Inquisition, also: [Inquisition Templar]}
    kaeliss: {name: Kaëliss the Silent, also: [Kaëliss, Kaëliiss]}
    kayl-kartan: {name: Kayl Kartan, also: [Kayl Cartan]}
    kelt-mercenaries: {name: Kelt Mercenaries, also: [Keltoi Mercenaries]}
    keratis-warrior: {name: Keratis Warrior, also: [Kerati Warriors, Keratis], search: [Guerrier kératis]}
    khor-on-razorback: {name: Khor Warriors on Razorback, also: [Khor on Razorback]}
    killyox: {name: Killyox, also: [Kylliox, "Killyox, Pack Leader"]}
    kithairin-saar: {name: Kithairin Saar}
    lor-arkhon: {name: Lor-Arkhon the Mad, also: [Lor-Arkhon]}
    meliador: {name: Méliador the Celestial, also: [Méliador]}
    migail: {name: Migail the Moonlight, also: [Migail]}
    ogre-blaster: {name: Ogre Blaster, also: [Fire Ogre]}
    ophyr: {name: Ophyr the Guardian, also: [Ophyr]}
    quaestor: {name: Quaestor, also: [Questor, Questor of Acheron]}
    razheem: {name: Razheem the Mad, also: [Razheem]}
    sasia-samaris: {name: Sasia Samaris, also: [Sasia]}
    scourgebearer:
      name: Scourgebearer
      also: [Scourge Carrier, Scourgebringers, Banebearers, Blightbringers]
      search: [Porte-fléau]
    sin-assyris: {name: Sîn Assyris, also: [Blue Assyris]}
    sophet-drahas: {name: Sophet Drahas, also: [Sophet]}
    specter: {name: Acheron Specter, also: [Specter, Spectre, Ghost, Spectre of Acheron], search: [Spectre d'Achéron]}
    tanath: {name: Tanath, also: [Tanath le Jeune Cornu]}
    tork: {name: Törk the Beast, also: [Törk]}

  expansion:
    liturgy: {name: Liturgy}
    travel-diary-2: {name: Travel Diary II}
    travel-diary-4: {name: Travel Diary IV}

  topic:
    acquiring-miracles: {name: Acquiring miracles, headings: [Miracles]}
    acquiring-spells: {name: Acquiring spells, also: [Allocation of spells], headings: [Magic Spells]}
    activation: {name: Activating cards, search: [Activation]}
    additional-dice: {name: Additional combat dice, headings: [Acquisition of additional dice]}
    approach-roll: {name: Approach roll, also: [Approach Jet], search: [Jet d'Approche, Approach phase]}
    attacks: {name: Resolution of attacks, search: [Attack test]}
    automatic-failure: {name: Automatic failure}
    charge: {name: Charge, search: [Charging, Charge penalties], headings: [Load]}
    combat-dice: {name: Distribution of combat dice, search: [Combat dice]}
    contact:
      name: Base contact
      search: [Base to base contact]
      headings: [Positioning of miniatures following a charge or an engagement]
    counter-fire: {name: Counter-Fire, also: [Counter-Shot, Counter-Firing], search: [Contre-tir, reaction fire]}
    countermagic: {name: Countermagic, also: [Counter Magic], words: [countermagic], search: [Countering spells, Absorbing spells, Contre-magie]}
    courage-tests: {name: Courage tests, also: [Courage roll, Fear roll]}
    defenses: {name: Resolution of defenses, search: [Defense tests]}
    disengagement: {name: Disengagement, words: [disengage, disengaging, disengagement], search: [Désengagement]}
    dodging: {name: Dodging, words: [dodge], search: [Esquive]}
    engagement: {name: Engagement, search: [Engaging an opponent]}
    faithful-in-combat: {name: Faithful in hand-to-hand combat, headings: [Melee Faithfuls]}
    familiars: {name: Familiars}
    fear: {name: Fear, search: [Peur]}
    firing: {name: Firing, search: [Tir]}
    firing-into-a-fray: {name: Firing into a fray, also: [Shooting into the fray]}
    fleeing: {name: Fleeing, also: [Leak], search: [Fuite, Rout]}
    fray-splitting: {name: Splitting frays, also: [Separation of fights, melee separation, separation of the melee], search: [Fray splitting]}
    incarnation: {name: Incarnation campaigns, also: [Incarnation mode], search: [Incarnation], headings: [Incarnation]}
    initiative-test: {name: Initiative test, also: [Test d'Initiative, Initiative roll], search: [Initiative tests]}
    killed-outright:
      name: Killed Outright
      also:
        [KILLED NET, NET KILL, CLEAN KILL, CLEAR KILL, CLEAR KILLED, OUTLINE KILL, OUTLINE KILLED, KILLED OUTLET,
         OUTLET KILL, OUTSTANDING KILL, BLAST KILLED, STRICTLY KILLED]
      search: [Tué net]
    levels: {name: Altitude levels, also: [Altitude stops, Altitude Level, Tier, Landing], search: [Palier]}
    line-of-sight:
      name: Line of sight
      also: [line of seen]
      search: [LOS, Ligne de vue, Field of Vision]
      headings: [Line of Sight Obstacles, Line of sight in the scrum, Line of sight in a fray]
    mana-pool: {name: Mana pool, also: [Mana reserve]}
    movement: {name: Kinds of movement, search: [Movements], headings: [The Different Movements]}
    perforating-artillery:
      name: Perforating artillery
      also: [Armor piercing artillery, piercing artillery]
      search: [Artillerie perforante]
    physical-prowess: {name: Physical Prowess, also: [physical feat], search: [Prouesse physique]}
    precision-shooting: {name: Precision Shooting, also: [Precision Shot], search: [Tir de précision]}
    prolonged-and-rapid-casting:
      name: Prolonged and rapid casting
      also:
        [Prolonged Incantation, Extended Incantation, Extended Cast, Long Cast, Prolonged Casting,
         Rapid Incantation, Quick Cast, Quick Incantation, Rapid Casting]
    pursuit: {name: Pursuit movement, also: [pursuit move], search: [Mouvement de poursuite], headings: [The pursuit movement]}
    rallying: {name: Rallying, also: [Rally, rally test, rally roll], search: [Ralliement]}
    re-rolls: {name: Re-rolling sixes, headings: [Dice roll]}
    reference-cards: {name: Miniatures per reference card, headings: [Figures and reference cards]}
    running: {name: Running, headings: [The race]}
    size: {name: Size, also: [Fighter Size]}
    spell-mastery: {name: Improving spell mastery, also: [Improved spell mastery, Spell Mastery]}
    stunned: {name: Stunned, also: [STUNN, STUN], search: [Sonné]}
    sustained-defense: {name: Sustained defense, also: [Sustained Defence], search: [Défense soutenue]}
    tactical-roll: {name: Tactical roll, also: [Tactics roll], search: [Jet de Tactique], headings: [The Tactics Roll]}
    temporary-faith: {name: Temporary Faith, also: [Calculation of Temporary Faith], search: [TF, FT, Foi temporaire]}
    war-machine-firing: {name: Moving and firing a war machine, headings: [Movement and shooting, Movement and firing]}
    war-machines: {name: War machines, headings: [Definition]}
    wounds: {name: Inflicting wounds, search: [Damage rolls], headings: [Injuries]}
    zone-artillery: {name: Zone artillery, also: [Area effect artillery, area of effect artillery], search: [Artillerie à effet de zone]}

# Each group is one idea, under its plainest word: the model is shown that one. They serve search alone.
synonyms:
  model: [miniature, figure, figurine, fighter, mini, guy, dude, trooper]
  character: [hero]
  magician: [mage, wizard, sorcerer, magicien]
  faithful: [worshiper, priest, fidèle]
  marksman: [shooter, marksmen, archer, gunner]
  engage: [engagement, tap, commitment]
  disengage: [break away, break off]
  melee: [fray, scrum, brawl, close combat, hand-to-hand, corps à corps]
  combat: [fight]
  attack: [ATT, swing]
  defense: [DEF, defence, defend, parry]
  deploy: [set up]
  flee: [run away, rout, routed]
  frightened: [scared, spooked, afraid]
  frightening: [fearsome, fear-causing, scary]
  pursuit: [pursue, follow-up, follow up]
  level: [tier, palier]
  wound: [injury, blessure]
  wounded: [injured, hurt]
  damage roll: [wound roll, injury roll, damage test]
  roll: [test, check, jet]
  fail: [whiff, fluff, flub, botch]
  penalty: [malus, minus]
  casting: [incantation]
  shoot: [firing, shot, fire]
  censure: [censorship, censor]
  skill: [ability, compétence]
  artefact: [artifact, item]
  reference card: [stat card, profile card]
  standard bearer: [oriflamme, banner bearer, porte-étendard]
  war machine: [warmachine]
  movement: [MOV, MOU]
  strength: [STR]
  initiative: [INI]
  discipline: [DIS]
  courage: [COU]
  resistance: [RES, resilience]
  power: [POW, POU]
  AP: [PA, army points, points cost]
  maximum: [max]
  minimum: [min]
  turn: [round]
  opponent: [enemy, adversary]
  scenery: [terrain]
  cumulative: [stack]
  primagic: [primagia, primagie]
  kelt: [keltois, keltan, keltoi]
  griffin: [griffon]
  armor: [armour]
