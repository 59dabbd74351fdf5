"""From a folder or zip to one table of examples: listing, layout, survey, related photos, split."""
