"""Every change to a library: adding, checking, fixing, publishing, removing and purging, from a terminal or browser."""
