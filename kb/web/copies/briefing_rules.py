"""The patterns, limits and words that the briefing's scripts share with the server."""

import re
from dataclasses import asdict

from kb.briefing import armies, contents, lists, recognising
from kb.briefing.numbering import describe_source, source_key
from kb.model import Game
from kb.rulings.game_words import is_card_game, side_words

PATTERNS: dict[str, re.Pattern[str]] = {
    "listBreak": lists.BREAK,
    "listNumber": lists.NUMBER,
    "listUnit": lists.UNIT,
    "stat": lists.STAT,
    "statHeadings": lists.STAT_HEADINGS,
    "epithet": recognising.EPITHET,
}


def briefing_rules(game: Game) -> dict[str, object]:
    return {
        "most": {
            "characters": armies.MOST_CHARACTERS,
            "items": armies.MOST_ITEMS,
            "joined": lists.MOST_JOINED,
            "numbers": lists.MOST_NUMBERS,
            "rulings": contents.MOST_RULINGS,
            "inText": contents.MOST_IN_TEXT,
        },
        "limits": asdict(recognising.LIMITS),
        "smallWords": sorted(recognising.SMALL_WORDS),
        "labelWords": sorted(recognising.label_words(game)),
        "everydayStarts": recognising.everyday_starts(game),
        "listedKinds": recognising.listed_kinds(game),
        "hasTroops": not is_card_game(game),
        "sideWords": side_words(game),
        "sources": {source_key(d): describe_source(d, game) for d in game.documents},
    }
