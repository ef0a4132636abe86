"""Apply what a game pack knows and no parser could: corrections, caveats, and the names of subjects."""
