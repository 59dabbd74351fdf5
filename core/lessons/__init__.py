"""The arithmetic behind the Learn page, in plain NumPy. Tests hold each piece to Keras's own."""
