"""Links between the documents of a library, and between records that describe the same thing."""
