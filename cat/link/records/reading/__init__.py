"""From files to records: their tables, each column's role, their ids and their references."""
