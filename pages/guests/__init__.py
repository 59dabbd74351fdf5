"""The pages of guest mode."""
