"""A file for each lesson of the Learn page."""
