"""Claims and answers as users hand them in: rows, records, and the layouts of data sets and tools."""
