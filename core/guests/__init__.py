"""Guest mode: an audience identifies photos from its own phones."""
