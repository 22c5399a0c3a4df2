"""Sniff, read, write to staging, gate, rename into the library. `batch` tells it in order."""
