"""A module per command family: parse, call, print."""
