"""Start a library that git tracks, and that GitHub publishes."""
