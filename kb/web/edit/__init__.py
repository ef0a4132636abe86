"""The editing pages. They wrap Datasette under `kb serve --edit`, and are no part of the plugin."""
