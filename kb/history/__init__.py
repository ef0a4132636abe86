"""What holds across documents and time: permanent ids, versions, editions and digests."""
