"""Each module learns one part of a document's profile."""
