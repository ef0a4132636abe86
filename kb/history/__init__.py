"""Track rulings across versions and editions: permanent ids, old links, diffs and digests."""
