# What the fields of a card list hold, by their names in lower case without spaces or signs.
# Where a card has several for one role, the first listed is used. Any other field is shown under its own name.
name: [fullname, cardname, name, cardtitle, title, unitname, card, unit, nom, nombre, kartenname, carte, karte]
code: [oracleid, cardid, cardcode, cardnumber, cardno, code, id, uuid, uniqueid, scryfalloracleid]
type: [typeline, typetext, cardtype, cardtypeid, typename, typecode, type, unittype, tipo, typ]
# These can only be a card's own text.
text:
  [oracletext, functionaltext, fulltext, cardtext, rulestext, ruletext, gametext, abilitytext, effecttext,
   ability, abilities, effect, effects, specialrules, kartentext, effet, efecto]
plain_text: [text, description, desc, rules, body, texte, texto]
back: [backtext]
faces: [cardfaces, faces]
face_name: [facename, backname]
# One of these shows that a record is a card.
stat:
  [cost, manacost, manavalue, cmc, inkcost, points, pts, power, toughness, strength, attack, atk, defense, defence, def,
   health, hp, life, level, lv, willpower, lore, pitch, loyalty, speed, move, movement, wounds, armour, armor, ap,
   influencecost, decklimit, rarity, faction, factionid, factioncode, colour, color, colors, traits, subtypes, ws, bs,
   kosten, cout, coste]
# A field with one of these words in its name is for the list's keeper, and not for its reader.
housekeeping:
  [url, urls, uri, uris, link, links, image, images, img, imagesrc, icon, thumbnail, uuid, guid, hash, slug, stripped,
   plain, html, real, simple, sort, ascii, raw, search, pronunciation, designed, layout, frame, border, finishes, foil,
   nonfoil, highres, oversized, promo, reprint, variation, digital, booster, textless, spotlight, reserved, games, lang,
   language, object, price, prices, legal, legality, legalities, legalitie, banned, suspended, foreign, identifiers,
   purchase, related, rank, saltiness, position, quantity, created, updated, modified, released, date, printed, original,
   historic, printings, sections, availability, watermark, stamp, octgn, multiverse, mtgo, arena, tcgplayer, cardmarket,
   art, illustration, converted, supertypes, types, changer, indicator, produced, hidden, spoiler]
