"""Each page's pieces, and in `shared` those of several pages."""
