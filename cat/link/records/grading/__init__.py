"""Measure a run against what is known to be true."""
