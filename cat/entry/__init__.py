"""The only code that knows an entry's files, and a library's."""
