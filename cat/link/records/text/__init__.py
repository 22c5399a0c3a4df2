"""Find the people and things of the records where a text field mentions them."""
