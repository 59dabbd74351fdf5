"""Putting a dataset right: its health, look-alikes and the user's corrections."""
