"""The site, as a Datasette plugin. Only this package makes HTML."""
