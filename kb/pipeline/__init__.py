"""The order of a build, and the loading, caching and watching around it. Start at `build.py`."""
