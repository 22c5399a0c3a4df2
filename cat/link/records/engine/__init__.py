"""Fellegi-Sunter matching, learned without labels. Arrays in, arrays out: it knows no file and no library."""
