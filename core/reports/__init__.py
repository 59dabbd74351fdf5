"""Numbers and tables for the pages to draw and the command line to print."""
