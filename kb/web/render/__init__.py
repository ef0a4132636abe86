"""HTML, quotes, previews and pictures."""
