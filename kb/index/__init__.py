"""What search needs from a build: terms, aliases, passages and vectors."""
