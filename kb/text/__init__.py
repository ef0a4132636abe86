"""Decoding, normalising, styles and fingerprints of text."""
