"""What a value is under its spelling: normal forms, people's names, and the kind of value that a column holds."""
