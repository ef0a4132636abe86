"""Rules that retype, join and split blocks before the outline is made."""
