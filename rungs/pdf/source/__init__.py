"""The file as MuPDF opens it, and the one pass over each page."""
