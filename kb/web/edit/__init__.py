"""The editing pages, which add and manage documents and events. Only `kb serve` has them, and not plain Datasette."""
