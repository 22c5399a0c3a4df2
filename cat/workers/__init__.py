"""Processes that can be killed, in which users' files are parsed."""
