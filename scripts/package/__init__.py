"""Planespotter, installed. The wheel puts app.py, pages/, core/ and the theme into this folder."""
