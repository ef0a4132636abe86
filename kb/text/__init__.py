"""Decoding, normalising, styles and fingerprints of text."""

from kb.text.fingerprint import sketch

# `docs/formats.md` tells the writer of a pack to call it by this name.
__all__ = ["sketch"]
