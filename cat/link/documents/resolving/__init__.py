"""Join each mention to the definition that it means, by rules alone."""
