"""All that wraps or patches Datasette."""
