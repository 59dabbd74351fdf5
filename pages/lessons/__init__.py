"""A file for each lesson of the Learn page, and the board that they draw on."""
