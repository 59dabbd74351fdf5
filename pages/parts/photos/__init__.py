"""The pieces of the Photos page."""
