"""Understand a query, rank by words and by meaning, fuse the two, and judge how sure the result is."""
