"""The database: its schema, writing it, and the queries that search and pages need. It can always be rebuilt."""
