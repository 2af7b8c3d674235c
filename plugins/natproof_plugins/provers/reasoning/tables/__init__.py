"""Claims about the rows of a table, a JSON array or a list."""
