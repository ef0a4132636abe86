"""What a head judge reads before a game: the rulings that bear on two armies."""
