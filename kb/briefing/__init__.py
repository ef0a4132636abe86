"""A briefing: the rulings that matter to two armies or decks, for a head judge to read before their game."""
