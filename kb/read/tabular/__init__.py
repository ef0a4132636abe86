"""Tables of rulings, whichever format they came in."""
