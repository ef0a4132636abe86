"""Adding a document without a terminal: a draft, its fixes and its preview, then publishing it and undoing that."""
