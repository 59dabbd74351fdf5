"""Users' files and photos: where they are, and the one way to decode them."""
