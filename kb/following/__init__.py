"""Download documents from their publishers. Only the command line imports this, so no web request causes a fetch."""
