"""Page labels, as printed and as the PDF declares them."""
