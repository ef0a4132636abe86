"""Copies of the site that need no server: static files, and a game saved in a browser. Both are one snapshot."""
