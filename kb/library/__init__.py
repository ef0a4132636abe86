"""The user's data: documents, game packs, and the archive with its ledger of ids."""
