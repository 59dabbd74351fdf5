"""What the user decided about a dataset: one list of steps, replayed over its files at each opening."""
