# The kinds of subject that any game may have. A pack adds its own, with the same fields.
#   name       in the plural, as pages show it
#   headings   those that list subjects of this kind, besides its name
#   cues       words that mark a name as one of them: "the Haste spell"
#   owns       these make up an army, and brackets after another name give its owner: "Horn (Oda)"
#   describes  its name may describe the next word: "a Scout Magician"
card:
  name: Cards
skill:
  name: Skills
  headings: [competences]
  cues: [skill, ability]
  describes: true
spell:
  name: Spells
  headings: [sortileges]
  cues: [spell]
artefact:
  name: Artefacts
  headings: [artifacts, magic items]
  cues: [artefact, artifact, relic]
equipment:
  name: Equipment
  headings: [wargear]
unit:
  name: Units
  headings: [characters]
  owns: true
topic:
  name: Topics
  headings: [miscellaneous, miscellaneous questions, various questions, other questions]
