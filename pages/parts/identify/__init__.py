"""The pieces of the Identify page."""
