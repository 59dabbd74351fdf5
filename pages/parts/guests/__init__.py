"""The pieces of a guest's page."""
