"""Works that cite works: reference lists, the marks that point into them, and the entries that they name."""
