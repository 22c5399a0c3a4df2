"""Use a library: search it, read it, publish it, and start new work from it."""
