# What a field's name suggests that it holds. The values decide: a name only breaks ties, and no name is required.
# They are in lower case, without spaces, signs or accents. A plural in -s is found by itself.
question: question q query asked frage fragen pregunta pergunta domanda vraag pytanie
answer: answer a r response reply acceptedanswer reponse antwort antworten respuesta resposta risposta antwoord
ruling: >-
  ruling faq clarification decision precision eclaircissement arbitrage klarstellung klarstellungen entscheidung
  entscheidungen regelung regelungen aclaracion aclaraciones esclarecimento chiarimento chiarimenti
erratum: >-
  erratum errata correction change amendment correctif modification korrektur korrekturen anderung anderungen
  berichtigung
old wording: old original before previous printed was replace ancien ancienne avant alt alter vorher bisher
new wording: >-
  new corrected revised updated after now shouldread replacement with replacewith nouveau nouvelle corrige apres neu
  neuer nachher korrigiert
text: text body content html wording description desc texte contenu inhalt beschreibung texto descripcion descricao testo
card text: >-
  cardtext oracletext functionaltext rulestext ruletext gametext rules specialrules ability abilities effect attack action
  kartentext effet efecto efeito effetto
remark: comment note detail explanation remark commentaire remarque explication kommentar anmerkung hinweis erklarung
flavour: flavor flavour lore quote fluff story narrative ambiance
name: name nom nombre nome naam nazwa
title: title topic keyword rule unit character item term heading titre theme motcle regle titel thema stichwort regel titulo
card: card cardtitle subject carte sujet karte karten kartenname betreff carta
other name: aka alias aliases nickname othername altname alternatename
faces: face cardface side
code: id code uuid guid slug uniqueid codigo
card code: cardnumber cardno cardid cardcode oracleid carduuid cardslug numerocarte kartennummer
section: >-
  section subsection category categories subcategory chapter group set expansion categorie souscategorie rubrique
  chapitre extension abschnitt kategorie kategorien unterkategorie kapitel rubrik bereich
type: type kind typ art tipo cardtype cardtypeid typeline typecode unittype supertype
page: page p pg pagenumber pageno pageref pagereference rulebookpage seite seiten pagina
date: date published lastupdated modified lastmodified created datum stand fecha
source: source url link reference ref citation author lien auteur quelle autor fuente fonte
number: number num no nr n numero nummer
verified: verified confirmed isofficial
# These only say that records follow.
list: >-
  data item entrie entry record row result value list node edge field attribute payload response content card faq qa
  qanda question ruling clarification section subsection categorie topic children mainentity sheet table feuil feuille
  carte donnee tabelle blatt daten karten fragen prop properties stat system meta
